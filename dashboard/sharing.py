"""Who may see a served dashboard. The server hands this to the pages through the environment."""

import json
import os
from dataclasses import asdict, dataclass
from ipaddress import ip_address

from voicerank.errors import VoicerankError

PASSWORD_VARIABLE = "VOICERANK_PASSWORD"
_VARIABLE = "VOICERANK_SHARING"
_SHORTEST_PASSWORD = 8


@dataclass(frozen=True)
class Sharing:
    public: bool = False
    public_fields: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    """E-mail addresses and @domains that may sign in with OpenID Connect."""

    @property
    def password(self) -> str:
        return os.environ.get(PASSWORD_VARIABLE, "")

    @property
    def is_guarded(self) -> bool:
        return bool(self.public or self.allowed or self.password)

    def check(self) -> None:
        """Refuse settings of which one would be ignored, or would guard too little."""
        if self.password and (self.public or self.allowed):
            other = "`public`, which needs no sign-in" if self.public else "`allow`, which uses OpenID Connect"
            raise VoicerankError(
                f"${PASSWORD_VARIABLE} is set, but nobody would be asked for it under {other}. Leave one of them out."
            )
        if self.public and self.allowed:
            raise VoicerankError("`public` needs no sign-in, so `allow` does not apply.")
        if self.public_fields and not self.public:
            raise VoicerankError("`public_fields` applies to `public` alone.")
        if 0 < len(self.password) < _SHORTEST_PASSWORD:
            raise VoicerankError(f"${PASSWORD_VARIABLE} needs at least {_SHORTEST_PASSWORD} characters.")
        if unfit := [entry for entry in self.allowed if "@" not in entry]:
            raise VoicerankError(f'`allow` takes an e-mail address, or @ and a domain, and "{unfit[0]}" is neither.')

    def admits(self, email: str) -> bool:
        address = email.strip().lower()
        return "@" in address and any(
            entry.lower() in (address, "@" + address.rpartition("@")[2]) for entry in self.allowed
        )

    def as_environment(self) -> dict[str, str]:
        return {_VARIABLE: json.dumps(asdict(self))}

    @classmethod
    def from_environment(cls) -> "Sharing":
        return cls(**json.loads(os.environ.get(_VARIABLE, "{}")))


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False
