from tests.release import surface


def test_the_public_surface_only_grows_and_only_on_purpose():
    pinned, current = surface.pinned(), surface.current()
    assert not sorted(pinned - current), "these were released, and must keep working"
    assert not sorted(current - pinned), "make these private, or run `make docs` to promise them"
