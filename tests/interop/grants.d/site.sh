# shellcheck shell=bash disable=SC2154  # sourced by ../grants, on its own host
# Serves one package of each kind as open.test, and as private.test to whoever has $secret. The host's own store of
# authorities vouches for both, as it would for a real registry.
openssl req -x509 -newkey rsa:2048 -nodes -keyout ca.key -subj /CN=ca -days 2 -out ca.pem 2>/dev/null
openssl req -newkey rsa:2048 -nodes -keyout site.key -subj /CN=site 2>/dev/null |
  openssl x509 -req -CA ca.pem -CAkey ca.key -days 2 -extfile <(echo subjectAltName=DNS:open.test,DNS:private.test) -out site.pem 2>/dev/null
keytool -importcert -noprompt -file ca.pem -keystore cacerts -storetype JKS -storepass changeit 2>/dev/null
mount --bind ca.pem /etc/ssl/certs/ca-certificates.crt
mount --bind cacerts /etc/ssl/certs/java/cacerts
echo nameserver 127.0.0.53 >resolv.conf
mount --bind resolv.conf /etc/resolv.conf
# No interface has this address, since a name that leads to the host itself is refused.
ip route add local 203.0.113.10 dev lo

echo fetched >site/file
git init -q -b main repo
cp site/file repo
git -C repo add file
git -C repo -c user.name=Tester -c user.email=tester@example.invalid commit -qm first
git clone -q --bare repo site/repo.git
git -C site/repo.git update-server-info

mkdir -p package site/npm
echo '{"name": "sample", "version": "1.0.0"}' >package/package.json
echo 'module.exports = "fetched"' >package/index.js
tar czf site/npm/sample.tgz package
jq '{name, "dist-tags": {latest: .version}, versions: {"1.0.0": (. + {dist: {tarball: "https://HOST/npm/sample.tgz"}})}}' package/package.json >site/npm/sample

mkdir -p wheel/sample-1.0.dist-info site/simple/sample
echo 'print("fetched")' >wheel/sample.py
printf 'Metadata-Version: 2.1\nName: sample\nVersion: 1.0\n' >wheel/sample-1.0.dist-info/METADATA
printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >wheel/sample-1.0.dist-info/WHEEL
touch wheel/sample-1.0.dist-info/RECORD
env -C wheel zip -qr ../site/simple/sample/sample-1.0-py3-none-any.whl .
echo '<!DOCTYPE html><a href="sample-1.0-py3-none-any.whl">sample-1.0-py3-none-any.whl</a>' >site/simple/sample/index.html

mkdir -p sample-1.0.0/src site/crates/sa/mp
printf '[package]\nname = "sample"\nversion = "1.0.0"\n' >sample-1.0.0/Cargo.toml
echo '// fetched' >sample-1.0.0/src/lib.rs
tar czf site/crates/sample.crate sample-1.0.0
echo '{"dl": "https://open.test/crates/{crate}.crate"}' >site/crates/config.json
jq -cn --arg sum "$(sha256sum <site/crates/sample.crate | cut -c-64)" '{name: "sample", vers: "1.0.0", deps: [], features: {}, cksum: $sum}' >site/crates/sa/mp/sample

cat >nginx.conf <<END
user root; pid $top/pid; events {}
http {
  access_log off; root $top/site; types { text/html html; } default_type text/plain;
  $(printf "%s_temp_path $top/temp; " client_body proxy fastcgi uwsgi scgi)
  ssl_certificate $top/site.pem; ssl_certificate_key $top/site.key;
  sub_filter_types text/plain; map_hash_bucket_size 128;
  map \$http_authorization \$is_refused { default 1; "Bearer $secret" 0; "Basic $(printf %s "me:$secret" | base64)" 0; }
  server { listen 203.0.113.10:443 ssl http2; server_name open.test; location = /npm/sample { sub_filter HOST \$host; } }
  server {
    listen 203.0.113.10:443 ssl http2; server_name private.test; location = /npm/sample { sub_filter HOST \$host; }
    add_header WWW-Authenticate Basic always;
    if (\$is_refused) { return 401; }
  }
}
END
nginx -c "$top/nginx.conf" -e stderr
dnsmasq --conf-file=/dev/null --user=root --group=root --pid-file= --no-resolv --no-hosts --listen-address=127.0.0.53 --bind-interfaces \
  --address=/test/203.0.113.10 --local=/test/ --log-queries --log-facility="$top/queries"
