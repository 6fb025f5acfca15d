-- The references that the models' vote puts in doubt, and why.
-- Grain: item_id.
{% from 'templates/voting.sql' import doubts_of %}
{{ config(materialized='table') }}
{{ doubts_of(ref('model_votes')) }}
