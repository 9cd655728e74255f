"""Short names for long texts, so that a cache or a comparison need not keep the texts."""

from hashlib import sha256


def digest_of(*texts: str, prefix: bytes = b"") -> bytes:
    return sha256(prefix + "\0".join(texts).encode(errors="surrogatepass")).digest()[:12]
