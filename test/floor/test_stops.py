from stand_in.faults import FAULTS, stop_time, under_way


def test_every_fault_stops_only_the_bases_that_it_must_and_they_go_on_after_it(tmp_path):
    with under_way(tmp_path, length=60.0) as (lab, node):
        for fault in FAULTS:
            _, metres = stop_time(lab, node, fault)
            assert metres.max() < 0.4, fault  # `benchmarks/stops.py` measures the times.
        lab.wait_to_drive(0.05)
        assert lab.contacts == 0
