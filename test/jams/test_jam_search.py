"""The jam search, held against breadth-first search."""

from hypothesis import given, settings
from hypothesis import strategies as st
from teams import drawn

from caql_ros.jams.puzzle import Piece, Puzzle
from caql_ros.jams.search import solve
from caql_ros.values.solo import Costs
from caql_ros.values.travel import travel_of

FLOORS = [drawn(rows, rows) for rows in ("a.... ##.##", "a..... ######", "a.. .#. ...", "#.# a.. #.# ...")]


def solution_of(puzzle):
    search = solve(puzzle)
    while True:
        try:
            next(search)
        except StopIteration as end:
            return end.value


def onward(puzzle, position):
    for step, (tail, head) in enumerate(zip(puzzle.tails.tolist(), puzzle.heads.tolist(), strict=True)):
        if tail in position and not any(puzzle.blocks[step, spot] for spot in position if spot != tail):
            yield tuple(head if spot == tail else spot for spot in position)


def done(puzzle, position):
    return all(spot in goals for spot, goals in zip(position, puzzle.goals, strict=True))


@settings(max_examples=60)
@given(st.data())
def test_it_finds_a_legal_solution_if_and_only_if_there_is_one(data):
    travel = travel_of(data.draw(st.sampled_from(FLOORS)), 0)
    spots = st.lists(st.sampled_from(travel.lanes.places.tolist()), min_size=3, max_size=3, unique=True)
    trips = zip(data.draw(spots), data.draw(spots), strict=True)
    puzzle = Puzzle([Piece(k, start, Costs(travel).values(goal)) for k, (start, goal) in enumerate(trips)], [], 120)
    reached, frontier = set(), {tuple(puzzle.starts)}
    while frontier:
        reached |= frontier
        frontier = {after for position in frontier for after in onward(puzzle, position)} - reached

    solution = solution_of(puzzle)
    assert bool(solution.stuck) != any(done(puzzle, position) for position in reached)
    position = list(puzzle.starts)
    for piece, spot in solution.steps:
        legal = set(onward(puzzle, position))
        position[piece] = spot
        assert tuple(position) in legal
    assert done(puzzle, position) != bool(solution.stuck)
