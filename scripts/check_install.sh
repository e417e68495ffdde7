#!/usr/bin/env bash
# Installs the committed package into new environments, and uses it outside the checkout.
#   check_install.sh wheel|git   installs that way, then loads and runs each wheel in packages/
#   check_install.sh lowest      runs the tests on the lowest versions that setup.cfg declares
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
python3 -m venv env
export VIRTUAL_ENV=$work/env PATH=$work/env/bin:$PATH
unset PYTHONPATH
pip install --quiet uv
git clone --quiet "$root" clone

case $1 in
  wheel) uv build --quiet --wheel clone -o dist && uv pip install --quiet dist/*.whl ;;
  git) uv pip install --quiet "spacy-textsim @ git+file://$root" ;;
  lowest)
    uv pip install --quiet --resolution lowest-direct --editable "clone[test,dask]"
    cd clone && pytest -q -n 2 --dist loadfile "${@:2}"
    exit ;;
  *) echo "Say wheel, git or lowest." >&2 && exit 2 ;;
esac

textsim dedupe clone/assets/tickets.csv -o marked.csv
for wheel in "$root"/packages/*/*.whl; do
  uv pip install --quiet "$wheel"
  model=$(basename "$wheel" | cut -d- -f1)
  python -c "import spacy; assert spacy.load('$model')('Card 20, карта, 银行卡')._.sif_vector.any()"
  textsim dedupe clone/assets/tickets.csv --model "$model" -o "$model.csv"
  echo "$model works."
done
