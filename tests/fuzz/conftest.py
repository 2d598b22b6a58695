import pytest
from hypothesis import HealthCheck, given, settings


@pytest.fixture
def for_all(full):
    """`@for_all(n, *strategies)` checks a property there and then: n times, or 50n in full."""

    def check(count, *strategies):
        seeded = settings(
            max_examples=count * (50 if full else 1),
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        )
        return lambda holds: seeded(given(*strategies)(holds))()

    return check
