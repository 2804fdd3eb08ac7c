from caql_ros.safety.pulse import Pulse


def test_each_end_knows_whether_the_other_is_there(tmp_path):
    guard, standby = Pulse(tmp_path.name), Pulse(tmp_path.name)
    assert not guard.beat()
    assert not standby.felt()
    assert guard.beat() and guard.beat()
    assert not Pulse("another robot").beat()
    assert standby.felt() and not standby.felt()
    del standby
    assert not guard.beat()


def test_a_frozen_standby_does_not_block_the_guard(tmp_path):
    guard, standby = Pulse(tmp_path.name), Pulse(tmp_path.name)
    standby.felt()
    assert not all(guard.beat() for _ in range(100_000))
    assert standby.felt() and guard.beat()
