-- What the item-level views need in order to name the store's files. Not for users' queries.
CREATE SCHEMA internal;

CREATE TABLE internal.results AS
SELECT
    object,
    model_version,
    reference_version,
    rubric_version
FROM {{ source('result_rows') }};

CREATE TABLE internal.revisions AS
SELECT
    object,
    model_version,
    reference_version,
    rubric_version,
    revision,
    split
FROM {{ source('revision_rows') }};

CREATE TABLE internal.parts AS SELECT * FROM {{ source('part_rows') }};

CREATE TABLE internal.store AS
SELECT
    {{ location | literal }} AS location,
    {{ name | literal }} AS code;
