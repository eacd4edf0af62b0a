"""The gateway's own settings."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, IPvAnyNetwork, field_validator, model_validator
from pydantic_settings import NoDecode
from yarl import URL

from shoplore_common.settings import AnyCase, Secret, Settings
from shoplore_gateway.domain import consent, mail

Url = Annotated[str, Field(pattern=r"^https?://[^/\s?#]+/?$")]
Origin = Annotated[Url, AfterValidator(lambda url: str(URL(url).origin()))]
_ASSISTANT_ORIGINS = ("https://claude.ai", "https://claude.com", "https://chatgpt.com")


class GatewaySettings(Settings):
    business_memory_url: Url
    business_memory_key: Secret
    fact_memory_url: Url
    fact_memory_key: Secret
    activity_log_url: Url
    activity_log_key: Secret

    public_url: Url | None = None
    trusted_proxies: Annotated[list[IPvAnyNetwork], NoDecode] = Field(default_factory=list)
    signup: Annotated[Literal["invite", "open"], AnyCase] = "invite"
    facts: Annotated[Literal["on", "off"], AnyCase] = "on"
    data_location: str = consent.OWN_SERVER
    rate_limit: int = Field(6000, ge=0)
    print_invite: bool = True
    client_metadata: Annotated[Literal["on", "off"], AnyCase] = "on"
    mcp_origins: Annotated[tuple[Origin, ...], NoDecode] = _ASSISTANT_ORIGINS
    webhook_allow: Annotated[list[IPvAnyNetwork], NoDecode] = Field(default_factory=list)
    fetch_allow: Annotated[list[IPvAnyNetwork], NoDecode] = Field(default_factory=list)
    sealing_key: Secret | None = None
    old_sealing_key: Secret | None = None
    smtp_url: str | None = Field(None, repr=False)
    mail_from: str | None = None

    @field_validator("trusted_proxies", "mcp_origins", "webhook_allow", "fetch_allow", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("smtp_url")
    @classmethod
    def _check_smtp_url(cls, url: str | None) -> str | None:
        if url:
            mail.SmtpServer.parse(url)
        return url

    @field_validator("mail_from")
    @classmethod
    def _check_sender(cls, text: str | None) -> str | None:
        if text:
            mail.sender(text)
        return text

    @model_validator(mode="after")
    def _check_mail_is_complete(self) -> Self:
        if bool(self.smtp_url) != bool(self.mail_from):
            raise ValueError("Mail needs both SHOPLORE_SMTP_URL and SHOPLORE_MAIL_FROM: set both, or neither")
        return self

    @property
    def mail_on(self) -> bool:
        return bool(self.smtp_url)

    @cached_property
    def origin(self) -> str:
        """The address that people and programs use, without a final slash."""
        host = "127.0.0.1" if self.host in ("0.0.0.0", "::") else self.host
        return (self.public_url or str(URL.build(scheme="http", host=host, port=self.port))).rstrip("/")
