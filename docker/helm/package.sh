#!/usr/bin/env bash
# Packages the chart so that it installs the given image by default.
set -euo pipefail
usage='usage: package.sh IMAGE VERSION FOLDER'
image=${1:?$usage} version=${2:?$usage} folder=${3:?$usage}

copy=$(mktemp -d)
trap 'rm -r "$copy"' EXIT
chart=$(dirname "$0")/brakelight
cp -r "$chart" "$copy"
sed "s|^  repository: .*|  repository: $image|" "$chart/values.yaml" > "$copy/brakelight/values.yaml"
helm lint --strict "$copy/brakelight"
helm package "$copy/brakelight" --version "$version" --app-version "$version" --destination "$folder"
