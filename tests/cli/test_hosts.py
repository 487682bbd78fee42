"""Ranks on separate hosts: two network namespaces with their own names, joined by a veth pair."""

import os
import shutil
import subprocess

import pytest
from conftest import CASES

NETWORK = "10.203.77"
SHORT = {"time.steps": 40, "output.pictures": False}
# What mpirun calls in place of ssh. It is given a host and a command line for a shell.
AGENT = """#!/bin/sh
host=$1
shift
exec ip netns exec "$host" unshare --uts sh -c "hostname $host; $*"
"""


def ip(*words, check=True):
    return subprocess.run(["ip", *words], check=check, capture_output=True, text=True)


@pytest.fixture(scope="module")
def hosts():
    names = [f"starflux-{os.getpid()}-{side}" for side in "ab"]
    if not shutil.which("ip") or ip("netns", "add", names[0], check=False).returncode != 0:
        pytest.skip("network namespaces need root and iproute2")
    try:
        if ip("-n", names[0], "link", check=False).returncode != 0:
            pytest.skip("a network namespace cannot be entered here, as in a chroot")
        ip("netns", "add", names[1])
        peer = "peer", "name", "wire", "netns", names[1]
        ip("-n", names[0], "link", "add", "wire", "type", "veth", *peer)
        for number, name in enumerate(names, 1):
            ip("-n", name, "address", "add", f"{NETWORK}.{number}/24", "dev", "wire")
            for device in ("lo", "wire"):
                ip("-n", name, "link", "set", device, "up")
        yield names
    finally:
        for name in names:
            ip("netns", "delete", name, check=False)


def bytes_received(host):
    counter = "/sys/class/net/wire/statistics/rx_bytes"
    return int(ip("netns", "exec", host, "cat", counter).stdout)


@pytest.mark.parametrize("name", ["karman", "hill", "rotation"])
def test_two_hosts_give_the_answer_of_one(starflux, hosts, name):
    agent = starflux.home / "agent"
    agent.write_text(AGENT)
    agent.chmod(0o755)
    launcher = ["ip", "netns", "exec", hosts[0], "mpirun", "--host", f"localhost:1,{hosts[1]}:2"]
    launcher += ["--mca", "plm_rsh_agent", agent, "-np", 3]
    case, options = CASES / f"{name}.yaml", ["--device", "cpu", "--workers", 1]
    before = bytes_received(hosts[1])
    apart = starflux.run(case, *options, keys=SHORT, wrapper=launcher)
    crossed = bytes_received(hosts[1]) - before
    together = starflux.run(case, *options, keys=SHORT, ranks=3)
    assert apart.summary["ranks"] == 3 and crossed > 100_000
    assert apart.state_hash == together.state_hash
    assert apart.fields.equals(together.fields)
