"""The table of operations, which REST, OpenAPI, the connector's tools and the dashboard all go through.

Each subject's module declares its operations as constants, such as `operations.facts.ADD_FACT`.
"""

from shoplore_gateway.operations import (
    accounts,
    activity,
    business,
    contacts,
    credentials,
    documents,
    facts,
    imports,
    members,
    memory_switch,
    profile,
    projects,
    reading,
    review,
    security,
    sources,
    webhooks,
    workspaces,
)
from shoplore_gateway.operations.base import AnyOperation, Operation

# In the order of the API reference. A new subject's module needs only its line here.
_SUBJECTS = (
    accounts,
    profile,
    security,
    workspaces,
    members,
    projects,
    credentials,
    business,
    memory_switch,
    facts,
    sources,
    contacts,
    review,
    documents,
    reading,
    imports,
    activity,
    webhooks,
)

ALL: dict[str, AnyOperation] = {
    operation.id: operation
    for subject in _SUBJECTS
    for operation in vars(subject).values()
    if isinstance(operation, Operation)
}

# The operations at each method and path, by the `?view=` that selects them.
BY_ROUTE = {
    (operation.method, operation.path): {
        each.view: each for each in ALL.values() if each.route == operation.route
    }
    for operation in ALL.values()
}
