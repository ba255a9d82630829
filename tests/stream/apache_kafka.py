"""Apache Kafka from Maven Central, as one node on loopback. The benchmarks use it too."""

import fcntl
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from stream.ports import free_port

VERSION = "4.4.0"
POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>streamjury</groupId><artifactId>kafka</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId>
      <version>{VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version>
    </dependency>
  </dependencies>
</project>"""
# A broker that lives for minutes spends more on the optimising compiler than it gains.
LIGHT = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]


def missing_tools():
    """What Kafka needs and this machine lacks."""
    needed = ["java"] if _libraries().is_dir() else ["java", "mvn"]
    return [tool for tool in needed if not shutil.which(tool)]


class ApacheKafka:
    """One node. `settings` override the defaults, and `formatting` goes to the storage tool.

    `listeners` maps the names of further listeners to ports. A name that is no protocol of
    Kafka's needs `listener.security.protocol.map` among the settings.
    """

    def __init__(self, folder, settings=None, *, listeners=None, formatting=(), heap="512m"):
        self._folder = Path(folder)
        self._folder.mkdir(exist_ok=True)
        ports = {"PLAINTEXT": free_port(), "CONTROLLER": free_port()} | (listeners or {})
        controller = f"127.0.0.1:{ports.pop('CONTROLLER')}"
        self.address = f"127.0.0.1:{ports['PLAINTEXT']}"
        served = ",".join(f"{name}://127.0.0.1:{port}" for name, port in ports.items())
        defaults = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"{served},CONTROLLER://{controller}",
            "advertised.listeners": served,
            "log.dirs": self._folder / "data",
            "auto.create.topics.enable": "false",
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "log.cleaner.backoff.ms": 500,
            "log.cleaner.dedupe.buffer.size": 8 << 20,
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
        }
        lines = [f"{name}={value}\n" for name, value in (defaults | (settings or {})).items()]
        self._file = self._folder / "server.properties"
        self._file.write_text("".join(lines))
        self._java = ["java", f"-Xmx{heap}", *LIGHT, "-cp", f"{_fetch()}/*"]
        storage = ["kafka.tools.StorageTool", "format", "-t", "c3RyZWFtanVyeS10ZXN0cw", "-c"]
        command = [*self._java, *storage, self._file, *formatting]
        subprocess.run(command, check=True, capture_output=True)
        self._log = self._folder / "kafka.log"
        self.process = None

    def launch(self):
        with self._log.open("w") as output:
            self.process = subprocess.Popen(
                [*self._java, "kafka.Kafka", self._file], stdout=output, stderr=output
            )

    def wait_until_started(self):
        deadline = time.monotonic() + 300
        while "Kafka Server started" not in self._log.read_text():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"Kafka did not start:\n{self._log.read_text()[-3000:]}")
            time.sleep(0.2)

    def start(self):
        self.launch()
        self.wait_until_started()

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()


@contextmanager
def apache_kafka(settings=None, **options):
    with tempfile.TemporaryDirectory(prefix="streamjury-kafka-") as folder:
        kafka = ApacheKafka(folder, settings, **options)
        try:
            kafka.start()
            yield kafka
        finally:
            kafka.stop()


def _libraries():
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "streamjury" / f"kafka-{VERSION}" / "libs"


def _fetch():
    libraries = _libraries()
    libraries.parent.mkdir(parents=True, exist_ok=True)
    with libraries.with_name("lock").open("w") as lock:
        # Tests run in several processes, and one download serves them all.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not libraries.is_dir():
            _download(libraries)
    return libraries


def _download(libraries):
    with tempfile.TemporaryDirectory(dir=libraries.parent) as scratch:
        Path(scratch, "pom.xml").write_text(POM)
        maven = ["mvn", "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=libs"]
        subprocess.run(maven, cwd=scratch, check=True)
        # Only a whole download gets the name that is looked for.
        Path(scratch, "libs").rename(libraries)
