-- The doubts that chance alone would raise.
-- Grain: item_id.
{% from 'templates/voting.sql' import doubts_of %}
{{ config(materialized='table') }}
{{ doubts_of(ref('chance_votes')) }}
