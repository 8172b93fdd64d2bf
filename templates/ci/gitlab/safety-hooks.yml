# Copy into .gitlab-ci.yml, or include it from there, and turn on "Pipelines must succeed".
safety-hooks:
  image: node:22
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # The path of a tarball from `npm pack` that is committed on the target branch, or a git URL: git+https://...#COMMIT
    # It stands here because a pipeline in a fork gets none of this project's variables.
    PACKAGE: .vault-rsi/safety-hooks.tgz
    GIT_DEPTH: "0"
  before_script: []
  script:
    # In a fork's pipeline, origin is the fork.
    - |
      base=target/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
      git fetch -q "${CI_REPOSITORY_URL%"$CI_PROJECT_PATH.git"}$CI_MERGE_REQUEST_PROJECT_PATH.git" \
        "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/$base"
    # From the target and outside the checkout, so that the merge request does not supply the program that judges it.
    - |
      tools=$(mktemp -d)
      case $PACKAGE in
        *:*) ;;
        *) git cat-file blob "$base:$PACKAGE" >"$tools/package.tgz"; PACKAGE=./package.tgz ;;
      esac
      (cd "$tools" && npm install --prefix . --no-audit --no-fund "$PACKAGE")
      if ! [ -s "$tools/node_modules/safety-hooks/dist/cli.cjs" ]; then
        echo "PACKAGE holds no built program. A source archive will not do: give a git URL, or use npm pack." >&2
        exit 1
      fi
    # The label names the commit, so no later push can ride on it.
    - |
      head=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
      label=safety-approved-$(printf %.12s "$head")
      set -- --base "$base" --head "$head" --branch "$CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"
      case ,${CI_MERGE_REQUEST_LABELS-}, in *,"$label",*) set -- "$@" --approved ;; esac
      if ! "$tools/node_modules/.bin/safety-hooks" verify "$@"; then
        echo "A maintainer approves it by adding the label $label and running a new pipeline."
        exit 1
      fi
