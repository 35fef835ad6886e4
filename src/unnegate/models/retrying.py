"""When a failed download is worth another attempt, and how soon."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

#: The HTTP statuses of a fault that may pass.
PASSING_FAULTS = (408, 429, 500, 502, 503, 504)
#: Seconds to wait before each new attempt, when the last one brought nothing new.
PAUSES = (0.5, 2.0, 5.0)
#: The most seconds to wait when a server asks for that with ``Retry-After``.
MAX_WAIT = 600


def retry_after(header: str) -> float:
    """Return the seconds that a ``Retry-After`` asks for, as a number or as a date."""
    if header.strip().isdecimal():
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except ValueError:
        return 0
    return max((moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)
