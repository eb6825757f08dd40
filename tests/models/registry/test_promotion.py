import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.releases import filled, stored_file
from sketsa_models.errors import InvalidArgument, PromotionRefused, ReleaseInvalid
from sketsa_models.registry.promotion import MAX_PINNED_RELEASES, Promoter
from sketsa_models.registry.registry import Registry
from sketsa_models.registry.routing import Routing, Trial

WORSE = {"sex:female": {"mean": 0.7}}
OLD, NEW = "old-0000000000", "new-1111111111"


def test_rollbacks_retrace_the_promotions(address, make):
    releases = [make(weights) for weights in "abc"]
    promoter, reader, (a, b, c) = filled(address, *releases), Registry(address), (each.name for each in releases)
    assert reader.routing().live == a
    promoter.promote(b)
    promoter.promote(c)
    assert promoter.promote(c) is None and promoter.start(a) is None and reader.routing().live == c
    assert [promoter.rollback().release for _ in range(2)] == [b, a] and reader.routing().live == a
    with pytest.raises(PromotionRefused, match="before"):
        promoter.rollback()
    assert [entry.action for entry in reader.history.entries()] == ["promote"] * 3 + ["rollback"] * 2


@pytest.mark.parametrize("change", [("promote",), ("trial", 5), ("pin",)], ids=lambda change: change[0])
def test_a_worse_release_gets_traffic_only_by_a_recorded_override(tmp_path, make, change):
    good, worse = make("good"), make("worse", changes=WORSE)
    act = getattr(filled(tmp_path, good, worse), change[0])
    arguments = ("Polda Bali", worse.name) if change[0] == "pin" else (worse.name, *change[1:])
    with pytest.raises(PromotionRefused, match="sex:female"):
        act(*arguments)
    with pytest.raises(InvalidArgument, match="reason"):
        act(*arguments, override=" ")
    assert Registry(tmp_path).routing().in_use == [good.name]
    act(*arguments, override="It draws the hijab better")
    entry = Registry(tmp_path).history.latest()
    assert (entry.by, entry.override) == ("test", "It draws the hijab better") and "sex:female" in entry.objections[0]
    assert worse.name in entry.routing.in_use


def test_the_way_back_to_a_worse_release_is_open(tmp_path, make):
    worse, good = make("worse", changes=WORSE), make("good")
    promoter = filled(tmp_path, worse, good)
    promoter.promote(good.name)
    assert promoter.pin("Polda Bali", worse.name).override is None
    assert promoter.rollback().routing == Routing(live=worse.name, pins={"Polda Bali": worse.name})


def test_no_override_promotes_a_damaged_release(tmp_path, make):
    good, damaged = make("good"), make("damaged")
    promoter = filled(tmp_path, good, damaged)
    stored_file(tmp_path, damaged, "model.onnx").unlink()
    with pytest.raises(ReleaseInvalid, match="lacks"):
        promoter.promote(damaged.name, "urgent")


def test_a_damaged_live_release_can_be_replaced(tmp_path, make):
    damaged, good = make("damaged"), make("good")
    promoter = filled(tmp_path, damaged, good)
    (tmp_path / "releases" / f"{damaged.name}.json").write_text("{")
    assert promoter.promote(good.name, "the live one is damaged").routing.live == good.name


def test_of_two_changes_at_once_the_later_is_refused(address, make):
    a, b, c = (make(weights) for weights in "abc")
    first, second = filled(address, a, b, c), Promoter(Registry(address), "other")
    first.promote(b.name)
    with pytest.raises(PromotionRefused, match="someone else"):
        second.promote(c.name)
    assert Registry(address).routing() == Routing(live=b.name, earlier=(a.name,))


def test_a_trial_ends_by_rollback_or_by_promotion(tmp_path, make):
    a, b, c = (make(weights) for weights in "abc")
    promoter = filled(tmp_path, a, b, c)
    promoter.promote(b.name)
    promoter.trial(c.name, 5)
    assert promoter.rollback().routing.in_use == [b.name]
    promoter.trial(c.name, 5)
    assert promoter.promote(c.name).routing.in_use == [c.name]


def test_pinned_releases_are_limited_in_number(tmp_path, make):
    *releases, extra = (make(str(number)) for number in range(MAX_PINNED_RELEASES + 1))
    promoter = filled(tmp_path, *releases, extra)
    for release in releases:
        promoter.pin(f"agency on {release.name}", release.name)
    with pytest.raises(PromotionRefused, match="at most"):
        promoter.pin("one more", extra.name)


def test_a_reader_follows_a_registry_that_was_restored_from_a_backup(tmp_path, make):
    a, b = make("a"), make("b")
    filled(tmp_path, a, b).promote(b.name)
    reader = Registry(tmp_path)
    assert reader.routing().live == b.name
    (tmp_path / "history" / "00000002.json").unlink()
    assert reader.routing().live == a.name


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.floats(1, 50), st.text(max_size=20))
def test_a_trial_takes_its_share_keeps_it_when_it_grows_and_spares_pinned_agencies(percent, agency):
    def tried(percent, **options):
        routing = Routing(live=OLD, trial=Trial(release=NEW, percent=percent), **options)
        return {key for key in range(2000) if routing.release_for(agency, str(key)) == NEW}

    assert len(tried(percent)) / 20 == pytest.approx(percent, abs=5)
    assert tried(percent) < tried(2 * percent) and not tried(percent, pins={agency: OLD})
