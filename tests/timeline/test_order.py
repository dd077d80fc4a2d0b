from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_temporal.timeline.order import order_events

CLAIMS = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.floats(0, 1)), max_size=40)


@settings(derandomize=True, deadline=None)
@given(CLAIMS)
def test_any_claims_give_one_order_that_follows_only_claims(claims):
    order = order_events(8, claims)
    position = {event: index for index, event in enumerate(order)}
    assert sorted(order) == list(range(8))
    for event, parents in order.items():
        assert all(position[parent] < position[event] for parent in parents)
        assert {(parent, event) for parent in parents} <= {claim[:2] for claim in claims}


@settings(derandomize=True, deadline=None)
@given(CLAIMS, st.permutations(range(8)))
def test_claims_that_agree_are_all_kept(claims, truth):
    claims = [claim for claim in claims if truth[claim[0]] < truth[claim[1]]]
    order = list(order_events(8, claims))
    assert all(order.index(first) < order.index(second) for first, second, _ in claims)


def test_the_weakest_claim_of_a_cycle_gives_way():
    assert list(order_events(3, [(0, 1, 0.6), (1, 2, 0.9), (2, 0, 0.8)])) == [1, 2, 0]
