"""Who may see a served dashboard. The server hands this to the pages through the environment."""

import json
import os
from dataclasses import asdict, dataclass
from ipaddress import ip_address

PASSWORD_VARIABLE = "VOICERANK_PASSWORD"
_VARIABLE = "VOICERANK_SHARING"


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
