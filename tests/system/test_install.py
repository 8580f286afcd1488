"""What is installed or packaged works with no checkout."""
import json
import shutil
import unittest

from harness import BUILD, SOURCE, Scratch


class Install(Scratch):
    def check(self, prefix):
        program = prefix / "bin/berth"
        self.assertEqual(self.call(program, "run", "failures", "--json").stdout,
                         self.berth("run", "failures", "--json").stdout)
        self.assertEqual(sorted(str(path.relative_to(prefix)) for path in prefix.rglob("*.hpp")),
                         ["include/berth/plugin.hpp", "include/berth/simulator.hpp"])
        self.assertEqual(json.loads((prefix / "share/berth/scenario.schema.json").read_text()),
                         json.loads(self.berth("schema").stdout))
        self.assertEqual((prefix / "share/bash-completion/completions/berth").read_text(),
                         self.berth("completion").stdout)
        self.assertTrue((prefix / "share/doc/berth/configs/demo.yaml").is_file())

    def test_cmake_install(self):
        self.call("cmake", "--install", BUILD, "--prefix", "prefix", "--strip")
        self.check(self.folder / "prefix")
        self.assertNotIn(f"{SOURCE}/configs".encode(), (self.folder / "prefix/bin/berth").read_bytes())

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs dpkg-dev")
    def test_debian_package(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        package, = self.folder.glob("berth_*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends").stdout
        for library in ("libyaml-cpp", "libarchive", "libclp", "libicu"):
            self.assertIn(library, depends)
        self.assertNotIn("mpi", depends)
        self.call("dpkg-deb", "--extract", package, "root")
        self.check(self.folder / "root/usr")
