"""Short names for long texts, so that a cache or a comparison need not keep the texts."""

from hashlib import sha256
from zlib import crc32


def digest_of(*texts: str, prefix: bytes = b"") -> bytes:
    return sha256(prefix + "\0".join(texts).encode(errors="surrogatepass")).digest()[:12]


def version_of(text: str) -> str:
    """For `Item.version`. It only tells apart one item's texts, so a checksum is enough."""
    return f"{crc32(text.encode(errors='surrogatepass')):x}"
