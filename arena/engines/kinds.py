"""Speech engines: a Python class, a command, or a server with OpenAI's /v1/audio/speech."""

import json
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import requests

from voicerank.errors import VoicerankError

MOST_AUDIO_BYTES = 100_000_000


class Engine(Protocol):
    def generate(self, text: str) -> bytes:
        """The text spoken, as the bytes of an audio file, such as wav or mp3."""


class EngineFailed(VoicerankError):
    retry_after: float | None = None
    """Seconds after which a busy server may be asked again."""


@dataclass(frozen=True)
class CommandEngine:
    """The text goes to standard input, or in the argument {text}. Audio comes from standard output, or {output}."""

    command: Sequence[str]
    folder: Path
    timeout: float

    def generate(self, text: str) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch) / "speech.wav"
            # After a space, a text that begins with a dash is no option.
            data = f" {text}" if text.startswith("-") else text
            arguments = [data if part == "{text}" else part.replace("{output}", str(output)) for part in self.command]
            piped = b"" if "{text}" in self.command else text.encode()
            try:
                done = subprocess.run(
                    arguments, input=piped, capture_output=True, cwd=self.folder, timeout=self.timeout
                )
            except subprocess.TimeoutExpired:
                raise too_slow(self.timeout) from None
            if done.returncode:
                said = done.stderr.decode(errors="replace").strip()[-300:]
                raise EngineFailed(f"it ended with status {done.returncode}: {said}")
            return output.read_bytes() if any("{output}" in part for part in self.command) else done.stdout


@dataclass(frozen=True)
class ServerEngine:
    url: str
    request: Mapping[str, Any]
    key: str = field(repr=False)
    timeout: float

    def generate(self, text: str) -> bytes:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            with requests.post(
                self.url,
                json={"response_format": "wav", **self.request, "input": text},
                headers=headers,
                timeout=self.timeout,
                stream=True,
                allow_redirects=False,
            ) as response:
                body = self._download(response)
        except requests.RequestException as error:
            raise EngineFailed(f"its server did not answer ({type(error).__name__})") from None
        if response.status_code != 200:
            raise self._refusal(response, body)
        return body

    def _download(self, response: requests.Response) -> bytes:
        body, deadline = bytearray(), time.monotonic() + self.timeout
        for chunk in response.iter_content(2**14):
            body += chunk
            if len(body) > MOST_AUDIO_BYTES:
                raise EngineFailed(f"it sent more than {MOST_AUDIO_BYTES // 10**6} MB")
            if time.monotonic() > deadline:
                raise too_slow(self.timeout)
        return bytes(body)

    def _refusal(self, response: requests.Response, body: bytes) -> EngineFailed:
        try:
            said = str(json.loads(body)["error"]["message"])
        except (ValueError, KeyError, TypeError):
            said = body.decode(errors="replace")
        if response.status_code == 401:  # Servers quote part of the key that they refuse.
            said = "check the key that api_key_env names"
        said = said.replace(self.key, "[key]") if self.key else said
        error = EngineFailed(f"HTTP {response.status_code}: {said[:300]}")
        if response.status_code == 429 or response.status_code >= 500:
            asked = response.headers.get("Retry-After", "")
            error.retry_after = min(float(asked), 60) if asked.isdecimal() else 2
        return error


def too_slow(timeout: float) -> EngineFailed:
    return EngineFailed(f"it took more than {timeout:g} seconds")
