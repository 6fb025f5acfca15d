-- The items whose other columns the view `predictions` hides. Their ids are no secret.
-- Grain: plain_item_id.
CREATE OR REPLACE TABLE internal.held_back AS {{ tested }}
