"""Three nodes of Apache Kafka, which workers reach only through the proxy."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from stream.apache_kafka import ApacheKafka
from stream.faults.proxy import Proxy
from stream.ports import free_port

NODES = (1, 2, 3)
PROTOCOLS = {
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,PROXIED:PLAINTEXT,CONTROLLER:PLAINTEXT"
}
SETTINGS = PROTOCOLS | {
    "default.replication.factor": 3,
    "min.insync.replicas": 2,
    "offsets.topic.replication.factor": 3,
    "transaction.state.log.num.partitions": 3,
    "transaction.state.log.replication.factor": 3,
    "transaction.state.log.min.isr": 2,
    # So that a lost broker is noticed in seconds.
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 4000,
    "replica.lag.time.max.ms": 6000,
}


class Cluster:
    def __init__(self, folder, proxy):
        self.proxy = proxy
        names = ("PLAINTEXT", "PROXIED", "CONTROLLER")
        self._ports = {node: {name: free_port() for name in names} for node in NODES}
        self._fronts = {node: proxy.route(self._ports[node]["PROXIED"]) for node in NODES}
        with ThreadPoolExecutor() as pool:
            nodes = pool.map(lambda node: self._node(folder / f"kafka-{node}", node), NODES)
            self.nodes = dict(zip(NODES, nodes, strict=True))
        self.address = ",".join(node.address for node in self.nodes.values())
        self.proxied = ",".join(f"127.0.0.1:{port}" for port in self._fronts.values())

    def _node(self, folder, node):
        voters = (f"{it}@127.0.0.1:{self._ports[it]['CONTROLLER']}" for it in NODES)
        ports = {"PLAINTEXT": self._ports[node]["PLAINTEXT"], "PROXIED": self._fronts[node]}
        own = {
            "node.id": node,
            "controller.quorum.voters": ",".join(voters),
            "advertised.listeners": ",".join(f"{it}://127.0.0.1:{ports[it]}" for it in ports),
        }
        return ApacheKafka(folder, SETTINGS | own, listeners=self._ports[node], heap="320m")


@contextmanager
def cluster(folder):
    with closing(Proxy()) as proxy, ExitStack() as stack:
        kafka = Cluster(folder, proxy)
        for node in kafka.nodes.values():
            stack.callback(node.stop)
            node.launch()
        for node in kafka.nodes.values():
            node.wait_until_started()
        yield kafka
