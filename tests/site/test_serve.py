import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from site_builder.charts.studio import Studio
from site_builder.project.settings import load_settings
from site_builder.site.preview import Preview

GAMES = "pred_margin,actual_margin\n3,7\n-2,1\n"


def test_preview_follows_data_settings_and_snapshots(project):
    with Studio() as studio:
        preview = Preview(Path(), [], lambda: load_settings(Path()), studio)

        def after_writing(name, text):
            project.write(name, text)
            preview.refresh()
            return preview.files.get("report.json", b"").decode()

        assert after_writing("site.yaml", "ledger: games.csv") == ""
        assert "games.csv" in preview.error
        assert '"n_rows": 2' in after_writing("games.csv", GAMES)
        assert '"n_rows": 3' in after_writing("games.csv", GAMES + "1,1\n")
        assert '"n_rows": 3' in after_writing("site.yaml", "ledger: games.csv\nmin_games: many")
        assert "min_games" in preview.error
        after_writing("site.yaml", "ledger: games.csv\ntitle: Ada's picks")
        assert (preview.error, b"s picks" in preview.files["index.html"]) == (None, True)
        version = preview.version
        project.ok("snapshot")
        preview.refresh()
        preview.refresh()
        assert preview.version == version + 1
        assert '"sealed": true' in after_writing("site.yaml", "title: No files named")


def test_preview_shows_new_files_on_top_of_the_record_and_seals_nothing(project, league):
    project.write("days/1.csv", league[:10])
    with Studio() as studio:
        preview = Preview(Path(), [], lambda: load_settings(Path()), studio)

        def rows_shown():
            assert preview.refresh() and not preview.error
            return json.loads(preview.files["report.json"])["tables"]["summary"][0]["n_rows"]

        project.write("site.yaml", "ledger: days")
        project.ok("snapshot")
        assert rows_shown() == 10
        Path("days/1.csv").unlink()
        project.write("days/2.csv", league[10:20])
        assert rows_shown() == 20
        project.write("site.yaml", "ledger: days/*.csv")
        assert rows_shown() == 20
        project.write("days/3.csv", league[20:30])
        assert rows_shown() == 30
    assert len(list(Path().glob("snapshots/*Z"))) == 1


@pytest.fixture
def server(project):
    project.write("content/essay.md", "# First draft")
    command = [
        sys.executable,
        "-m",
        "site_builder",
        "serve",
        project.write("games.csv", GAMES),
        "--port",
        "0",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            found = next(
                filter(None, (re.search(r"http://127\.0\.0\.1:(\d+)/", line) for line in process.stderr))
            )
            yield process, int(found[1])
        finally:
            process.kill()


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_server_shows_only_the_site_survives_an_error_and_stops_cleanly(project, server):
    process, port = server

    def get(path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    def essay_after_writing(text):
        changes = re.search(r"/\.changes/\d+", get("/essay.html")[1])[0]
        (project.folder / project.write("draft", text)).replace("content/essay.md")
        assert get(changes)[0] == 200
        return get("/essay.html")[1]

    assert [get(path)[0] for path in ("/", "/report.json?x=1", "/static/site.css")] == [200] * 3
    for path in ("/games.csv", "/../games.csv", "/%2e%2e/games.csv", "/content/essay.md", "/data/"):
        assert get(path)[0] == 404
    assert get("/", Host="example.org")[0] == 403
    if (sockets := Path("/proc/net/tcp")).exists():
        assert f"0100007F:{port:04X} 00000000:0000 0A" in sockets.read_text()

    broken = essay_after_writing("# Second draft\n{{ no_such_figure }}")
    assert "First draft" in broken
    assert "essay.md, line 2" in broken
    mended = essay_after_writing("# Third draft")
    assert "Third draft" in mended
    assert "build failed" not in mended

    def after_renaming(old, new):
        changes = re.search(r"/\.changes/\d+", get("/essay.html")[1])[0]
        Path("content", old).rename(Path("content", new))
        assert get(changes)[0] == 200
        return get("/essay.html")[0]

    assert [after_renaming("essay.md", "other.md"), after_renaming("other.md", "essay.md")] == [404, 200]

    process.send_signal(signal.SIGTERM)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


def test_port_in_use_is_refused(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in project.error("serve", "--port", taken.getsockname()[1])


def test_preview_outlives_a_bad_sitemap_and_sees_edits_beside_an_editors_lock(project):
    project.write("site.yaml", "base_url: https://example.org/")
    project.write("content/essay.md", "# First draft")
    Path("content/.#essay.md").symlink_to("ada@laptop.123")
    Path("content/dangling.png").symlink_to("nowhere")
    project.write("templates/sitemap.xml", "{% for %}")
    with Studio() as studio:
        preview = Preview(Path(), [project.write("games.csv", GAMES)], lambda: load_settings(Path()), studio)
        preview.refresh()
        assert "sitemap.xml, line 1" in preview.error
        Path("templates/sitemap.xml").unlink()
        preview.refresh()
        project.write("content/essay.md", "# Second thoughts")
        preview.refresh()
        assert b"Second thoughts" in preview.files["essay.html"]
