import networkx as nx
import numpy as np
import pytest

import gridsweep as gs

KEYS = {"tasks": 30, "machines": 3, "ccr": 2, "heterogeneity": 1}


def by_upward_rank(graph, times):
    ranks = times.mean(axis=1)
    rests = np.zeros(len(times))
    for parent, child, transfer in reversed(
        list(zip(graph["from"], graph["to"], graph["transfer"], strict=True))
    ):
        rests[parent] = max(rests[parent], transfer + ranks[child] + rests[child])
    return ranks + rests


def test_a_function_of_the_upward_ranks_is_heft():
    experiment = {
        "study": "workflow",
        "instances": 5,
        "algorithms": ["heft", "mine", "given"],
        "scenarios": [KEYS],
    }
    custom = {"mine": by_upward_rank, "given": lambda graph, times, upward: upward}
    runs = gs.run(experiment, custom=custom, out="out").runs
    makespans = runs.pivot("algorithm", index="instance", values="makespan")
    assert makespans["mine"].to_list() == pytest.approx(makespans["heft"].to_list())
    assert makespans["given"].to_list() == makespans["heft"].to_list()


def test_a_function_may_choose_machines_and_yield_plans():
    def search(graph, times, upward):
        yield upward
        return upward, np.ones(len(times))

    instance = gs.workflow.generate(**KEYS)
    result = gs.workflow.solve(instance, "mine", custom={"mine": search})
    assert set(result.machines) == {1}
    assert result.makespan == pytest.approx(instance.times[:, 1].sum())
    with pytest.raises(gs.Error, match="2 priorities for 30 tasks"):
        gs.workflow.solve(instance, "mine", custom={"mine": lambda graph, times: [1, 2]})


@pytest.mark.parametrize("world", [{}, {"contention": True, "estimate_error": 0.3}])
def test_a_population_gets_the_makespans_that_algorithms_would(world):
    instance = gs.workflow.generate(**KEYS, **world)
    upward = gs.workflow.upward_rank(instance)
    heft = gs.workflow.solve(instance, "heft")
    assert gs.workflow.makespan(instance, upward) == heft.makespan
    machines = [heft.machines, np.zeros(30)]
    alone = instance.tables["times"][:, 0].sum()
    makespans = gs.workflow.makespan(instance, upward, machines)
    assert list(makespans) == pytest.approx([heft.makespan, alone])
    with pytest.raises(ValueError, match="plan 0: task 0 is on machine 3"):
        gs.workflow.makespan(instance, -np.arange(30), np.full(30, 3))
    with pytest.raises(ValueError, match="30 tasks"):
        gs.workflow.makespan(instance, upward[1:])


def test_a_networkx_graph_and_arrays_give_the_same_instance():
    graph = nx.DiGraph()
    graph.add_nodes_from([("a", {"weight": 4}), ("b", {"weight": 10}), ("c", {"weight": 9})])
    graph.add_weighted_edges_from([("a", "b", 5), ("a", "c", 3)])
    edges = {"from": [0, 0], "to": [1, 2], "data": [5, 3]}
    instance = gs.workflow.from_arrays([4, 10, 9], edges, speeds=[1, 1], bandwidth=np.ones((2, 2)))
    assert list(gs.workflow.upward_rank(instance)) == [19, 10, 9]
    assert list(gs.workflow.downward_rank(instance)) == [0, 9, 7]
    for result in gs.workflow.solve(instance, "heft"), gs.workflow.solve(graph, "heft", machines=2):
        assert list(result.starts) == [0, 4, 7]
    graph.add_edge("c", "a", weight=1)
    with pytest.raises(ValueError, match="cycle"):
        gs.workflow.from_networkx(graph, machines=2)
