"""Requests that carry one text through every field, key, query and header that /openapi.json describes."""

from dataclasses import dataclass
from urllib.parse import quote

HEADERS = (
    *("Authorization", "Cookie", "X-Workspace", "X-Request-Id", "X-Forwarded-For", "If-None-Match"),
    *("Content-Type", "Content-Encoding", "Origin", "Referer", "User-Agent", "Accept"),
)


@dataclass
class Sweep:
    document: dict
    text: str
    # The name of a key that no route knows.
    key: str
    # Values for the fields that would refuse the text, by name.
    fitting: dict

    def sound(self, operation):
        """The options of a request that should be accepted."""
        content = operation.get("requestBody", {}).get("content", {})
        if "application/json" in content:
            return {"body": self._sample(content["application/json"]["schema"])}
        return {"data": f"{self.text}\nWe bake daily.".encode()} if content else {}

    def odd(self, operation):
        """That request again and again, each time with the text in one more place."""
        sound, text = self.sound(operation), self.text
        if "body" in sound:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            yield from ({"body": body} for body in self._spoiled(schema))
        if sound:
            for raw in (
                f'{{"{text}": "{text}'.encode(),
                f'{{"a": "{text}"}}'.encode(),
                b"\xff" + text.encode(),
            ):
                yield {"data": raw, "headers": {"Content-Type": "application/json"}}
        names = [each["name"] for each in operation.get("parameters", []) if each["in"] == "query"]
        yield from (sound | {"params": {name: text}} for name in (*names, self.key))
        # The first few are refused before the others would be read.
        yield from (sound | {"headers": {name: text}} for name in HEADERS[:3])
        yield sound | {"headers": dict.fromkeys(HEADERS[3:], text)}
        yield sound | {"headers": dict.fromkeys((*HEADERS[3:6], *HEADERS[9:], self.key), text)}

    def in_path(self, path):
        return "/".join(quote(self.text, safe="") if "{" in part else part for part in path.split("/"))

    def _resolved(self, schema):
        if "$ref" in schema:
            return self._resolved(self.document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
        return self._resolved(schema["anyOf"][0]) if "anyOf" in schema else schema

    def _sample(self, schema, name=""):
        schema = self._resolved(schema)
        if name in self.fitting:
            return self.fitting[name]
        if choices := schema.get("enum") or ("const" in schema and [schema["const"]]):
            return choices[0]
        match schema.get("type"):
            case "object":
                wanted = {*schema.get("required", ()), "text", "reason", "question", "notes", "query"}
                fields = schema.get("properties", {})
                # A document needs a name or an address.
                wanted |= {"name"} if "follow" in fields else set()
                return {name: self._sample(fields[name], name) for name in fields if name in wanted}
            case "array":
                return [self._sample(schema["items"])]
            case "string":
                return self.text
            case kind:
                return {"integer": 1, "boolean": False}[kind]

    def _spoiled(self, schema):
        """Values for the schema with the text in one place: as it is, too long, unstorable, or misplaced."""
        schema = self._resolved(schema)
        yield from (self.text, {self.key: self.text})
        match schema.get("type"):
            case "object":
                sound = self._sample(schema)
                yield sound | {self.key: self.text}
                for name, field in schema.get("properties", {}).items():
                    yield from (sound | {name: value} for value in self._spoiled(field))
            case "array":
                yield from ([value] for value in self._spoiled(schema["items"]))
            case "string":
                yield from (f"{self.text} " * 400, f"{self.text}\0")
