"""The last field of an export, by which this installation knows a file for its own and unchanged."""

import hmac

_OPENING, _CLOSING = b',"signature":"', b'"}'


def start(secret: str) -> hmac.HMAC:
    """Feed it every byte of the file up to the signature."""
    return hmac.new(hmac.digest(secret.encode(), b"export", "sha256"), digestmod="sha256")


def ending(signed: hmac.HMAC) -> bytes:
    return _OPENING + signed.hexdigest().encode() + _CLOSING


def is_signed(data: bytes, secret: str) -> bool:
    body, opening, rest = data.rpartition(_OPENING)
    (signed := start(secret)).update(body)
    return hmac.compare_digest(opening + rest.rstrip(), ending(signed))
