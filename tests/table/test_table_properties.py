"""Whatever is done with a table photo, no card counts twice, and no amount shows for an unnamed pile."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from scorer.app import seating, table_photo
from scorer.app.draft import Draft
from scorer.app.draft_versions import read_draft
from scorer.app.review import review
from scorer.app.steps import step_missing
from scorer.problems import Refusal
from tests.table.tables import SAFE, THREE_GWANG, WEAK, table

PHOTOS = [table(THREE_GWANG, WEAK, SAFE), table(SAFE, THREE_GWANG, field=WEAK), table(THREE_GWANG)]

ACTIONS = st.one_of(
    st.tuples(st.just("lay"), st.sampled_from(PHOTOS)),
    st.tuples(st.just("seat"), st.permutations([0, 1, 2]), st.booleans()),
    st.tuples(st.just("move"), st.sets(st.integers(0, 13)), st.sampled_from([None, 0, 1, 2])),
    st.tuples(st.just("players"), st.sampled_from([[0, 1], [0, 1, 2], [1, 2]])),
    st.tuples(st.just("cancel")),
)


def act(draft, photo, action):
    match action:
        case "lay", found:
            draft.photos[photo] = found
            table_photo.lay(draft, photo)
        case "seat", order, guessed:
            owners = [seat for seat in order if seat in draft.playing]
            seating.answer(draft, owners, 0, won=True, guessed=guessed)
            draft.calls_asked = True
        case "move", cards, target:
            table_photo.move(draft, cards, target)
        case "players", playing:
            draft.choose_players(playing)
        case _:
            table_photo.take_back(draft, table_photo.table_of(draft).photo)


@given(st.lists(ACTIONS, max_size=10))
def test_any_run_of_actions_leaves_a_sound_draft(actions):
    draft = Draft()
    for number, action in enumerate([("lay", PHOTOS[0]), *actions]):
        edited = draft.model_copy(deep=True)
        with suppress(Refusal):
            act(edited, f"photo{number}", action)
            edited.forget_unused_photos()
            draft = edited
        assert read_draft(draft.model_dump_json().encode()) == draft
        piles = [seat.pile for seat in draft.seats] + (draft.table.loose if draft.table else [])
        counted = [seen.key for pile in piles for seen in pile.sightings]
        assert len(counted) == len(set(counted))
        assert len({photo for pile in piles for photo in pile.photos}) <= 1
        assert step_missing(draft, review(draft)) or table_photo.is_seated(draft)
