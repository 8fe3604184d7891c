import shutil

from graphsvc.vault import ChangeFeed, feed


def test_another_process_learns_which_pages_changed(root):
    reader, writer = ChangeFeed(root), ChangeFeed(root)
    start = reader.position()
    writer.announce(["a"])
    writer.announce(["b", "a"])
    assert reader.since(start) == ({"a", "b"}, now := reader.position())
    assert reader.since(now) == (set(), now)
    writer.announce(None)
    assert reader.since(now)[0] is None


def test_a_deleted_feed_means_a_rescan(root):
    changes = ChangeFeed(root)
    start = changes.position()
    shutil.rmtree(root / ".graphsvc")
    assert changes.position() != start
    assert changes.since(start)[0] is None


def test_the_feed_stays_small(root, monkeypatch):
    monkeypatch.setattr(feed, "MAX_FEED_BYTES", 200)
    changes = ChangeFeed(root)
    start = changes.position()
    for number in range(100):
        changes.announce([f"page-{number}"])
    assert changes.since(start)[0] is None
    assert (root / ".graphsvc/changes").stat().st_size <= 200
