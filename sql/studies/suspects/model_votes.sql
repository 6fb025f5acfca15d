-- The models' weighted vote on each item that enough of them answered.
-- Grain: item_id, label.
{% from 'templates/voting.sql' import votes_of %}
{{ config(materialized='table') }}
{{ votes_of(ref('model_answers'), ref('model_skills'), min_models) }}
