#!/usr/bin/env bash
# Adds the npm package `wadi`, which depends on each platform's package in the folder, and the checksums of all files there.
set -euo pipefail
built="$(cd "$(dirname "$0")/../../pkg" && pwd)"
cd "$1"

cp -R "$built" package
version="$(node --print 'require("./package/package.json").version')"
for archive in wadi-*-*-"$version".tgz; do
  (cd package && npm pkg set "optionalDependencies.${archive%-"$version".tgz}=$version")
done
npm pack --silent ./package
rm -r package
sha256sum wadi-* >SHA256SUMS
