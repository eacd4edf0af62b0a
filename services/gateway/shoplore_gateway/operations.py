"""Every operation. REST, OpenAPI, the connector's tools and the dashboard all go through this table."""

from shoplore_common.contracts import business as business_memory
from shoplore_common.contracts import facts as fact_memory
from shoplore_common.contracts import review, sources
from shoplore_common.contracts import transfer as imports
from shoplore_gateway.accounts import invites, members, projects, users, workspaces
from shoplore_gateway.credentials import actions as credentials
from shoplore_gateway.memory import activity, business, facts, recall, transfer
from shoplore_gateway.operation import AnyOperation
from shoplore_gateway.operation import Operation as Op
from shoplore_gateway.policy import Permission as May
from shoplore_gateway.switch import actions as switch

# fmt: off

SIGN_UP = Op("POST /api/auth/signup", May.ANYONE, users.sign_up,
             "Make an account and sign in", status=201)
SIGN_IN = Op("POST /api/auth/signin", May.ANYONE, users.sign_in,
             "Sign in")
SIGN_OUT = Op("POST /api/auth/signout", May.OWN_ACCOUNT, users.sign_out,
              "Sign out", status=204)
CHANGE_PASSWORD = Op("POST /api/auth/password", May.OWN_ACCOUNT, users.change_password,
                     "Change your password and end your other sign-ins", status=204)
RESET_PASSWORD = Op("POST /api/auth/reset", May.ANYONE, users.reset_password,
                    "Set a new password from a reset link, and sign in")
ME = Op("GET /api/me", May.IDENTIFY, users.me,
        "Who is calling, and in which businesses")
CLOSE_ACCOUNT = Op("POST /api/me/close", May.OWN_ACCOUNT, users.close_account,
                   "Close your account and delete the businesses that only you own", status=204)

CREATE_WORKSPACE = Op("POST /api/workspaces", May.OWN_ACCOUNT, workspaces.create,
                      "Make a business, as its owner", status=201)
READ_WORKSPACE = Op("GET /api/workspace", May.READ_WORKSPACE, workspaces.read,
                    "The business's name, time zone and country")
UPDATE_WORKSPACE = Op("PATCH /api/workspace", May.MANAGE, workspaces.update,
                      "Change the name, time zone or country")
DELETE_WORKSPACE = Op("POST /api/workspace/delete", May.OWN, workspaces.delete,
                      "Delete the business and everything in it", status=204)
LEAVE_WORKSPACE = Op("POST /api/workspace/leave", May.BELONG, members.leave,
                     "Leave the business", status=204)

CREATE_INVITE = Op("POST /api/invites", May.MANAGE, invites.create,
                   "Make an invite link", status=201)
LIST_INVITES = Op("GET /api/invites", May.MANAGE, invites.list_invites,
                  "List open invites")
PREVIEW_INVITE = Op("POST /api/invites/preview", May.ANYONE, invites.preview,
                    "See what an invite is for, without using it")
ACCEPT_INVITE = Op("POST /api/invites/accept", May.OWN_ACCOUNT, invites.accept,
                   "Join a business with the account that you have")
CANCEL_INVITE = Op("DELETE /api/invites/{id}", May.MANAGE, invites.cancel,
                   "Cancel an invite", status=204)
LIST_MEMBERS = Op("GET /api/members", May.MANAGE, members.list_members,
                  "List members")
UPDATE_MEMBER = Op("PATCH /api/members/{id}", May.MANAGE, members.update,
                   "Change a member's role, or the end of an internship")
REMOVE_MEMBER = Op("DELETE /api/members/{id}", May.MANAGE, members.remove,
                   "Remove a member, with their agent tokens, connectors and invites", status=204)

CREATE_PROJECT = Op("POST /api/projects", May.MANAGE, projects.create,
                    "Make a project", status=201)
LIST_PROJECTS = Op("GET /api/projects", May.READ_SECTIONS, projects.list_projects,
                   "List projects")
DELETE_PROJECT = Op("DELETE /api/projects/{id}", May.MANAGE, projects.delete,
                    "Delete a project and revoke its keys", status=204)
PROJECT_CONTEXT = Op("GET /api/projects/{id}/context", May.READ_SECTIONS, business.project_context,
                     "A project, with the Business page")

CREATE_KEY = Op("POST /api/keys", May.MANAGE, credentials.create_key,
                "Make an API key", status=201)
LIST_KEYS = Op("GET /api/keys", May.MANAGE, credentials.list_keys,
               "List API keys")
UPDATE_KEY = Op("PATCH /api/keys/{id}", May.MANAGE, credentials.update_key,
                "Give a key the use of facts, or take it away")
REVOKE_KEY = Op("DELETE /api/keys/{id}", May.MANAGE, credentials.revoke_key,
                "Revoke a key", status=204)
CREATE_AGENT_TOKEN = Op("POST /api/agent-tokens", May.MAKE_AGENT_TOKEN, credentials.create_agent_token,
                        "Make a token for your own agent", switch="on", status=201)
LIST_AGENT_TOKENS = Op("GET /api/agent-tokens", May.BELONG, credentials.list_agent_tokens,
                       "List your agent tokens, or everyone's for an owner or admin")
REVOKE_AGENT_TOKEN = Op("DELETE /api/agent-tokens/{id}", May.BELONG, credentials.revoke_agent_token,
                        "Revoke an agent token", status=204)
LIST_CONNECTORS = Op("GET /api/connectors", May.BELONG, credentials.list_connectors,
                     "List your connectors, or everyone's for an owner or admin")
UPDATE_CONNECTOR = Op("PATCH /api/connectors/{id}", May.BELONG, credentials.update_connector,
                      "Give a connector the use of facts, or take it away")
REVOKE_CONNECTOR = Op("DELETE /api/connectors/{id}", May.BELONG, credentials.revoke_connector,
                      "Revoke a connector and all its tokens", status=204)

READ_BUSINESS = Op("GET /api/business", May.READ_SECTIONS, business.read,
                   "Read the Business page")
BUSINESS_HISTORY = Op("GET /api/business", May.READ_HISTORY, business.history,
                      "List its versions, newest first", view="history")
WRITE_BUSINESS = Op("PUT /api/business", May.WRITE_SECTIONS, business.write,
                    "Write the sections that are named")
CONFIRM_BUSINESS = Op("POST /api/business/confirm", May.CONFIRM, business.confirm,
                      "Confirm the page")
RESTORE_VERSION = Op("POST /api/business/restore", May.RESTORE_SECTIONS, business.restore,
                     "Write an old version's text again")
ERASE_VERSION = Op("DELETE /api/business/versions/{version}", May.OWN, business_memory.ERASE_VERSION,
                   "Erase the text of a past version", status=204)

READ_MEMORY = Op("GET /api/memory", May.READ_WORKSPACE, switch.read,
                 "Whether facts are on")
TURN_ON = Op("POST /api/memory/on", May.OWN, switch.turn_on,
             "Agree to the consent text and turn facts on", switch="available")
TURN_OFF = Op("POST /api/memory/off", May.OWN, switch.turn_off,
              "Turn facts off and delete them", unless=(202, lambda memory: memory.state == "deleting"))
EXPORT = Op("GET /api/memory/export", May.OWN, transfer.export,
            "Download the whole memory as one JSON file", switch="on")
RECALL = Op("POST /api/context", May.READ_WORKSPACE, recall.recall,
            "Text for a prompt, within a token budget")

ADD_FACT = Op("POST /api/facts", May.ADD_FACTS, fact_memory.ADD,
              "Add a fact", switch="on", status=201, unless=(200, lambda added: added.duplicate))
ADD_FACTS = Op("POST /api/facts/batch", May.ADD_FACTS, facts.add_batch,
               "Add up to 200 facts", switch="on")
LIST_FACTS = Op("GET /api/facts", May.READ_FACTS, facts.list_facts,
                "List facts, newest first", switch="on")
SEARCH_FACTS = Op("POST /api/facts/search", May.READ_FACTS, fact_memory.SEARCH,
                  "Search facts by keyword", switch="on")
WITHDRAW_BY = Op("POST /api/facts/withdraw-by", May.CURATE, fact_memory.WITHDRAW_BY,
                 "Withdraw everything that one member or credential added", switch="on")
READ_FACT = Op("GET /api/facts/{id}", May.READ_FACTS, fact_memory.GET,
               "Read one fact", switch="on")
CORRECT_FACT = Op("POST /api/facts/{id}/correct", May.CURATE, fact_memory.CORRECT,
                  "Give a fact new words", switch="on")
WITHDRAW_FACT = Op("POST /api/facts/{id}/withdraw", May.CURATE, fact_memory.WITHDRAW,
                   "Take a fact out of recall", switch="on")
RESTORE_FACT = Op("POST /api/facts/{id}/restore", May.CURATE, fact_memory.RESTORE,
                  "Bring a withdrawn fact back", switch="on")
ERASE_FACT = Op("DELETE /api/facts/{id}", May.CURATE, fact_memory.ERASE,
                "Erase a fact for good", switch="on", status=204)
NOTE_SYSTEM_READ = Op("POST /api/system-reads", May.ADD_FACTS, fact_memory.NOTE_SYSTEM_READ,
                      "Note that a system was read today", switch="on")
CHECK_IN = Op("POST /api/checkins", May.CHECK_IN, fact_memory.CHECK_IN,
              "Write an intern's weekly check-in", switch="on", status=201)

READ_SOURCES = Op("GET /api/sources", May.CURATE, sources.READ,
                  "The interview and the brief, as saved", switch="available")
SAVE_INTERVIEW = Op("PUT /api/sources/interview", May.CURATE, sources.SAVE_INTERVIEW,
                    "Save the whole interview", switch="available")
SAVE_BRIEF = Op("PUT /api/sources/brief", May.CURATE, sources.SAVE_BRIEF,
                "Save the brief", switch="available")
DELETE_SOURCE = Op("DELETE /api/sources/{kind}", May.CURATE, sources.DELETE,
                   "Delete the interview or brief, and withdraw its facts", switch="available", status=204)
PREVIEW_REDACTION = Op("POST /api/redaction/preview", May.ADD_FACTS, sources.PREVIEW_REDACTION,
                       "See what would be replaced, without saving", switch="available")
READ_KEEP_LIST = Op("GET /api/redaction/keep", May.CURATE, sources.READ_KEEP_LIST,
                    "The terms that are never replaced", switch="available")
SAVE_KEEP_LIST = Op("PUT /api/redaction/keep", May.CURATE, sources.SAVE_KEEP_LIST,
                    "Save the whole keep list", switch="available")

PROPOSE = Op("POST /api/facts/{id}/propose", May.ADD_FACTS, review.PROPOSE,
             "Suggest new words for a fact", switch="on", status=201)
ASK = Op("POST /api/questions", May.ADD_FACTS, review.ASK,
         "Leave a question for the owner", switch="on", status=201)
LIST_REVIEW = Op("GET /api/review", May.CURATE, review.LIST,
                 "List what needs the owner", switch="on")
RESOLVE = Op("POST /api/review/{id}/resolve", May.CURATE, review.RESOLVE,
             "Act on a conflict, a proposal or a question", switch="on")

UPLOAD_IMPORT = Op("POST /api/imports", May.CURATE, transfer.upload,
                   "Send a file to import, as the body", switch="on", status=202)
LIST_IMPORTS = Op("GET /api/imports", May.CURATE, imports.LIST,
                  "List imports, without their previews", switch="on")
READ_IMPORT = Op("GET /api/imports/{id}", May.CURATE, imports.GET,
                 "An import's progress and preview", switch="on")
APPROVE_IMPORT = Op("POST /api/imports/{id}/approve", May.OWN, transfer.approve,
                    "Add an import's new facts", switch="on")
REJECT_IMPORT = Op("POST /api/imports/{id}/reject", May.CURATE, imports.REJECT,
                   "Throw an import away", switch="on")

LIST_ACTIVITY = Op("GET /api/activity", May.READ_ACTIVITY, activity.list_events,
                   "Who changed what, newest first")

# fmt: on

ALL: dict[str, AnyOperation] = {name.lower(): op for name, op in globals().items() if isinstance(op, Op)}

# The operations at each method and path, by the `?view=` that selects them.
BY_ROUTE = {
    (op.method, op.path): {each.view: each for each in ALL.values() if each.route == op.route}
    for op in ALL.values()
}
