//! Arrow's IPC file format, also known as Feather.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch, UInt32Array};
use arrow_ipc::writer::FileWriter;
use arrow_schema::Schema;

use super::{Document, Pipe};
use crate::batch::{self, Batch, Field};
use crate::error::Result;

pub fn open(fields: &[Field], pipe: Pipe) -> Result<Box<dyn Document>> {
    let fields = fields.iter().map(|field| arrow_schema::Field::new(&field.name, field.ty.arrow(), true));
    Ok(Box::new(FileWriter::try_new(pipe, &Schema::new(fields.collect::<Vec<_>>()))?))
}

/// The batch in plain columns that hold only its own rows. IPC writes a view array's buffers whole, and
/// with them would go the rest of the input: the rows and columns that the query left out.
pub fn detach(batch: &Batch) -> Result<Batch> {
    let detach = |column: &ArrayRef| {
        let own = match column.as_list_opt::<i32>() {
            Some(_) => batch::take(column, &UInt32Array::from_iter_values(0..batch.rows as u32))?,
            None => batch::plain(column),
        };
        Ok(batch::compact(&own))
    };
    Ok(Batch { columns: batch.columns.iter().map(detach).collect::<Result<_>>()?, rows: batch.rows })
}

impl Document for FileWriter<Pipe> {
    fn add(&mut self, batch: &Batch) -> Result<()> {
        let batch = RecordBatch::try_new(Arc::clone(self.schema()), batch.columns.clone())?;
        Ok(self.write(&batch)?)
    }

    fn end(&mut self) -> Result<()> {
        Ok(self.finish()?)
    }
}
