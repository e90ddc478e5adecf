"""HDFS: a name node and a data node."""

import getpass
import json
import uuid
from urllib.error import URLError
from urllib.parse import quote, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from cluster.servers.java import HOST, JavaProgram, Server, free_ports, jars

NAME_NODE = "org.apache.hadoop.hdfs.server.namenode.NameNode"
DATA_NODE = "org.apache.hadoop.hdfs.server.datanode.DataNode"
_open = build_opener(ProxyHandler({})).open


class FileSystem:
    """What tests do with a running HDFS. It goes by the web interface, so it needs no JVM."""

    def __init__(self, port, web_port):
        self.root = f"hdfs://{HOST}:{port}"
        self.web = f"http://{HOST}:{web_port}"

    def new_folder(self):
        address = f"{self.root}/test-{uuid.uuid4().hex}"
        self._call("PUT", address, "MKDIRS")
        return address

    def write(self, address, content):
        redirect = self._call("PUT", address, "CREATE&overwrite=true&noredirect=true")
        _open(Request(json.loads(redirect)["Location"], content, method="PUT")).close()

    def read(self, address):
        return self._call("GET", address, "OPEN")

    def names(self, address):
        listing = json.loads(self._call("GET", address, "LISTSTATUS"))
        return [entry["pathSuffix"] for entry in listing["FileStatuses"]["FileStatus"]]

    def _call(self, method, address, operation):
        path = quote(urlsplit(address).path)
        url = f"{self.web}/webhdfs/v1{path}?user.name={getpass.getuser()}&op={operation}"
        with _open(Request(url, method=method)) as response:
            return response.read()


class Hdfs(Server, FileSystem):
    def __init__(self, folder):
        Server.__init__(self, folder)
        self.port, self.web_port, *self.data_ports = free_ports(5)
        FileSystem.__init__(self, self.port, self.web_port)

    def start(self):
        if not (self.folder / "hdfs-site.xml").exists():
            self._format()
        self.programs = [self._java("namenode", NAME_NODE), self._java("datanode", DATA_NODE)]
        self.programs[0].wait_until(lambda: self._state().get("FSState") == "Operational")
        self.programs[1].wait_until(lambda: self._state().get("NumLiveDataNodes"))

    def _state(self):
        try:
            with _open(
                f"{self.web}/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState"
            ) as page:
                return next(iter(json.load(page)["beans"]), {})
        except (URLError, ConnectionError):
            return {}

    def _java(self, name, *arguments):
        return JavaProgram(
            [str(self.folder), *jars("hdfs")], arguments, self.folder / f"{name}.log"
        )

    def _format(self):
        data, web, ipc = (f"{HOST}:{port}" for port in self.data_ports)
        settings = {
            "fs.defaultFS": self.root,
            "hadoop.tmp.dir": self.folder / "data",
            "dfs.namenode.http-address": f"{HOST}:{self.web_port}",
            "dfs.namenode.safemode.extension": 0,
            "dfs.datanode.hostname": HOST,
            "dfs.datanode.address": data,
            "dfs.datanode.http.address": web,
            "dfs.datanode.ipc.address": ipc,
            "dfs.replication": 1,
        }
        properties = "".join(
            f"<property><name>{name}</name><value>{value}</value></property>"
            for name, value in settings.items()
        )
        for file in ("core-site.xml", "hdfs-site.xml"):
            (self.folder / file).write_text(f"<configuration>{properties}</configuration>")
        self._java("namenode", NAME_NODE, "-format", "-nonInteractive").finish()
