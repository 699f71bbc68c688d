"""Codes, the keys that come from them, and signatures. Nothing is encrypted."""

from __future__ import annotations

import functools
import hashlib
import hmac
import re
import secrets
import unicodedata

from floptle_arcade.errors import brief

SIGNATURE_BYTES = 8

_LETTERS = "bcdfghjkmnpqrstvwxz"  # no vowel, so it spells no word, and no l, which reads as 1
_SEPARATORS = re.compile(r"[\s\-\u2010-\u2015]")
_MOST_LETTERS = 200
_ROUNDS = 40_000


def new_code() -> str:
    """Ten random letters, such as "kfm-rtx-bwhq"."""
    letters = "".join(secrets.choice(_LETTERS) for _ in range(10))
    return f"{letters[:3]}-{letters[3:6]}-{letters[6:]}"


def key_of(code: str) -> bytes:
    """Case, spaces and dashes do not count."""
    is_text = isinstance(code, str) and len(code) <= _MOST_LETTERS
    if not (is_text and (letters := _SEPARATORS.sub("", unicodedata.normalize("NFKC", code).casefold()))):
        raise ValueError(f'code must be text of 1 to {_MOST_LETTERS} letters, such as "plum-otter", not {brief(code)}.')
    return _slow_hash(letters)


def derive(key: bytes, purpose: bytes) -> bytes:
    return hashlib.blake2s(purpose, key=key).digest()


def sign(key: bytes, data: bytes) -> bytes:
    return data + hashlib.blake2s(data, key=key, digest_size=SIGNATURE_BYTES).digest()


def verify(key: bytes, signed: bytes) -> bytes | None:
    """What was signed, or None if this key did not sign it."""
    data = signed[:-SIGNATURE_BYTES]
    return data if hmac.compare_digest(sign(key, data), signed) else None


@functools.lru_cache(maxsize=16)
def _slow_hash(letters: str) -> bytes:
    """Whoever has captured a packet can try codes against it, and must pay this for each."""
    return hashlib.pbkdf2_hmac("sha256", letters.encode(errors="surrogatepass"), b"floptle-arcade code", _ROUNDS)
