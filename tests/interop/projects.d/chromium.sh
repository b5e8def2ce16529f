# shellcheck shell=bash disable=SC2016,SC2034,SC2154  # sourced by ../projects
# Headless Chromium runs the script of a page that the same command serves.
tests='python3 browse.py'

fetch() { need_packages chromium python3; }

lay_out() {
  printf '%s\n' '<body><script>document.body.textContent = "\npass page " + 6 * 7 + "\n"</script>' >index.html
  cat >browse.py <<'END'
import http.server, subprocess, tempfile, threading
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
subprocess.run([
    "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", f"--user-data-dir={tempfile.mkdtemp()}",
    "--dump-dom", f"http://127.0.0.1:{server.server_port}/"], check=True, timeout=90)
END
}
