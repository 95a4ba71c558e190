import socket
import urllib.request

from containers import containers_of
from harness import ROOT


def test_the_shop_runs_with_a_variable_alone_and_keeps_its_orders(runner, docker):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    runner.must("var", "put", "nomad/jobs/shop", "name=Corner Shop", "orders_key=change-me")

    for number in (1, 2):
        runner.must("job", "run", "-var", f"port={port}", ROOT / "examples/shop.nomad.hcl")
        with direct.open(f"http://127.0.0.1:{port}/cgi-bin/buy") as response:
            assert response.read().decode() == f"Corner Shop: order {number} is a teapot\n"
        runner.must("job", "stop", "shop")
        assert containers_of(runner, "shop") == []
