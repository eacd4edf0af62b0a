"""The OpenAPI document, made from the table of operations and the policy table."""

import re
from collections.abc import Collection
from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from shoplore_common.contracts.business import CAPS, Business, nest
from shoplore_common.contracts.imports import Export, StartImport
from shoplore_common.errors import STATUS, ErrorReply
from shoplore_gateway import operations, request_auth
from shoplore_gateway.api import examples
from shoplore_gateway.domain import policy
from shoplore_gateway.domain.files import Download, Upload
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import AnyOperation

Json = dict[str, Any]
# Each model's name among the schemas.
Names = dict[Any, str]

_SCHEMAS = "#/components/schemas/"
_TAGS = {
    "The Business page": ["business"],
    "Facts": ["facts", "context", "system-reads", "checkins"],
    "The switch, export and import": ["memory", "imports"],
    "Sources and redaction": ["sources", "redaction"],
    "Documents": ["documents"],
    "Team and suppliers": ["contacts"],
    "Review": ["review", "questions"],
    "Activity": ["activity"],
    "Webhooks": ["webhooks"],
    "Credentials and projects": ["keys", "agent-tokens", "connectors", "projects"],
    "Businesses and members": ["workspace", "workspaces", "members", "invites"],
    "Accounts": ["auth", "me"],
}
_WORKSPACE_HEADER = {
    "name": "X-Workspace",
    "in": "header",
    "description": "The business's id. Needed only by a signed-in person who belongs to several.",
    "schema": {"type": "string"},
}
_IDEMPOTENCY_HEADER = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Any unique text. A repeat within 24 hours gets the first outcome, and does nothing.",
    "schema": {"type": "string", "maxLength": 255},
}
_WHERE_PROJECT_ID_IS = "A project's id is shown under Connections, Projects, and by `GET /api/projects`."


@cache
def document() -> Json:
    everything = operations.ALL.values()
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(ErrorReply, "serialization")]
    models += [
        (operation.request, "validation")
        for operation in everything
        if not issubclass(operation.request, Upload)
    ]
    models += [(_reply(operation), "serialization") for operation in everything]
    references, definitions = models_json_schema(models, ref_template=_SCHEMAS + "{model}")
    schemas = definitions["$defs"]
    _spell_out_sections(schemas)
    names = {model: reference["$ref"].removeprefix(_SCHEMAS) for (model, _), reference in references.items()}

    paths: Json = {}
    for (method, path), views in operations.BY_ROUTE.items():
        paths.setdefault(path, {})[method.lower()] = _describe(list(views.values()), schemas, names)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Shoplore",
            "version": version("shoplore"),
            "description": "A self-hosted memory of how a small business works.",
        },
        "tags": [{"name": name} for name in _TAGS],
        "paths": paths,
        "components": {
            # A request's fields are written out with its route. A second copy here would make generators
            # see two types with one name, and skip the route.
            "schemas": {name: schemas[name] for name in sorted(_referenced(paths, schemas))},
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer"},
                "signIn": {"type": "apiKey", "in": "cookie", "name": request_auth.SESSION_COOKIE},
            },
        },
    }


def _referenced(part: object, schemas: Json) -> set[str]:
    """The names of the schemas that a part of the document refers to, directly or through others."""
    match part:
        case {"$ref": str(reference)}:
            name = reference.removeprefix(_SCHEMAS)
            return {name} | _referenced(schemas[name], schemas)
        case dict():
            return _referenced(list(part.values()), schemas)
        case list():
            return set().union(*(_referenced(each, schemas) for each in part))
    return set()


def _spell_out_sections(schemas: Json) -> None:
    """Names each section in replies. In the code they are a plain dict, which tells a reader nothing."""
    mapping = schemas["Business"]["properties"]["sections"]
    for schema in schemas.values():
        if schema.get("properties", {}).get("sections") == mapping:
            schema["properties"]["sections"] = {"$ref": _SCHEMAS + "Sections"}
    texts = nest({path: {"type": "string"} for path in CAPS})
    schemas["Sections"] = {
        "title": "Sections",
        "description": "The texts of the Business page. A section that the caller may not read is left out.",
        "type": "object",
        "properties": {
            name: each if name in CAPS else {"type": "object", "properties": each}
            for name, each in texts.items()
        },
    }


def _describe(views: list[AnyOperation], schemas: Json, names: Names) -> Json:
    """Describes a route. `views[0]` is its main operation; the rest add parameters and replies."""
    main = views[0]
    described: Json = {
        "operationId": main.id,
        "summary": main.summary,
        "description": " ".join(map(_describe_permission, views)),
        "tags": [tag for tag, subjects in _TAGS.items() if main.path.split("/")[2] in subjects],
        "security": _security(main.permission),
        "parameters": [_WORKSPACE_HEADER] if policy.needs_workspace(main.permission) else [],
        "responses": _responses(views, names),
    }
    if main.method == "POST":
        described["parameters"].append(_IDEMPOTENCY_HEADER)
    if issubclass(main.request, Upload):
        if issubclass(main.request, StartImport):
            described["parameters"] += [
                {"name": name, "in": "query", "description": each["description"]}
                | {"schema": _without_null(each)}
                for name, each in StartImport.model_json_schema()["properties"].items()
            ]
        file = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
        return described | {"requestBody": {"required": True, "content": file}}

    in_path = re.findall(r"{(\w+)}", main.path)
    request = schemas[names[main.request]]
    fields = _fields([schemas[names[operation.request]] for operation in views])
    described["parameters"] += [
        {"name": name, "in": "path" if name in in_path else "query", "required": name in in_path}
        | {"schema": _without_null(schema), "description": _describe_parameter(main, name, schema)}
        for name, schema in fields.items()
        if name in in_path or name in main.in_query or not main.has_body
    ]
    if main.has_body and (body := _without(request, [*in_path, *main.in_query]))["properties"]:
        content = _json(body, examples.BODIES.get(main.id))
        described["requestBody"] = {"required": bool(body["required"]), "content": content}
    return described


def _describe_parameter(operation: AnyOperation, name: str, schema: Json) -> str:
    description: str = schema.get("description", "")
    is_project = name == "project" or (name == "id" and operation.path.startswith("/api/projects/"))
    return f"{description} {_WHERE_PROJECT_ID_IS}".strip() if is_project else description


def _fields(requests: list[Json]) -> Json:
    """Merges the fields of operations that share a route, with every value of `view`."""
    fields: Json = {}
    for request in requests:
        for name, schema in request["properties"].items():
            if name == "view" and name in fields:
                fields[name] = fields[name] | {"enum": [*fields[name]["enum"], schema["const"]]}
            else:
                fields[name] = schema
    return fields


def _without(schema: Json, names: Collection[str]) -> Json:
    return schema | {
        "properties": {name: each for name, each in schema["properties"].items() if name not in names},
        "required": [name for name in schema.get("required", []) if name not in names],
    }


def _without_null(schema: Json) -> Json:
    """Drops the null from an optional parameter's schema. In a query it is just left out."""
    first: Json = schema.get("anyOf", [schema])[0]
    return first


def _responses(views: list[AnyOperation], names: Names) -> Json:
    main = views[0]
    replies = [{"$ref": _SCHEMAS + names[_reply(operation)]} for operation in views]
    success = {
        "description": "Done.",
        "content": _json(replies[0] if len(views) == 1 else {"anyOf": replies}),
    }
    responses: Json = {str(main.status): {"description": "Done."} if main.status == 204 else success}
    if main.alternate_status:
        responses[str(main.alternate_status[0])] = success
    if main.method == "GET" and main.reply is Business:
        responses["304"] = {"description": "The page is as the ETag in `If-None-Match` says."}
    for status in sorted(set(STATUS.values()) - {405, 500}):
        codes = ", ".join(f"`{code}`" for code, its_status in STATUS.items() if its_status == status)
        responses[str(status)] = {
            "description": codes,
            "content": _json({"$ref": _SCHEMAS + names[ErrorReply]}),
        }
    return responses


def _describe_permission(operation: AnyOperation) -> str:
    start = f"With `view={operation.view}`: {operation.summary.lower()}. " if operation.view else ""
    if not policy.needs_workspace(operation.permission):
        return start
    end = " Facts must be on." if operation.needs_memory == "on" else ""
    return f"{start}{policy.explain(operation.permission)}{end}"


def _security(permission: Permission) -> list[Json]:
    if permission is Permission.ANYONE:
        return []
    return [{"signIn": []}] if policy.needs_sign_in(permission) else [{"token": []}, {"signIn": []}]


def _reply(operation: AnyOperation) -> type[BaseModel]:
    return Export if operation.reply is Download else operation.reply


def _json(schema: Json, example: Json | None = None) -> Json:
    return {"application/json": {"schema": schema} | ({"example": example} if example else {})}
