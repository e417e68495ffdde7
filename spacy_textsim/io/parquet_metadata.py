"""What a Parquet file says about itself, such as the index and the types that pandas restores."""

import json

import pyarrow as pa

# Their readers trust these lists of columns over the file's own, and would hide the added ones.
FOREIGN_SCHEMAS = {
    b"org.apache.spark.sql.parquet.row.metadata",
    b"parquet.avro.schema",
    b"avro.schema",
    b"iceberg.schema",
}


def carry_metadata(table: pa.Table, start: int, row_count: int) -> pa.Table:
    """Make the metadata of a file's rows from `start` hold for any choice of rows and more columns.

    pandas saves an index of evenly spaced numbers as a range, so this becomes a column.
    """
    metadata = {
        key: value
        for key, value in (table.schema.metadata or {}).items()
        if key not in FOREIGN_SCHEMAS
    }
    pandas = table.schema.pandas_metadata or {}
    match pandas.get("index_columns"):
        case [{"kind": "range", "name": name, "start": first, "stop": stop, "step": step}]:
            index = range(first, stop, step)
            field = "__index_level_0__" if name in (None, *table.column_names) else str(name)
            pandas["index_columns"] = []
            if len(index) == row_count and (name is not None or index != range(row_count)):
                cells = pa.array(index[start : start + len(table)], pa.int64())
                table = table.append_column(field, cells)
                types = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
                pandas["columns"].append({"name": name, "field_name": field, **types})
                pandas["index_columns"] = [field]
            metadata[b"pandas"] = json.dumps(pandas).encode()
    return table.replace_schema_metadata(metadata or None)
