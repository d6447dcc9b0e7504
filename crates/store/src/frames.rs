//! A run's tables as polars DataFrames.

use std::fs::File;
use std::io;

use gridsweep_core::Result;
use polars::prelude::{DataFrame, ParallelStrategy, ParquetReader, SerReader};

use crate::files::cannot;
use crate::{CURVES, RUNS, Results, SUMMARY};

impl Results {
    /// `runs.parquet`: a row for each scenario, algorithm and instance.
    pub fn runs(&self) -> Result<DataFrame> {
        self.frame(RUNS)
    }

    /// `summary.parquet`: a row for each scenario, algorithm and metric.
    pub fn summary(&self) -> Result<DataFrame> {
        self.frame(SUMMARY)
    }

    /// `curves.parquet`: the searches' best values against their effort, if there are searches.
    pub fn curves(&self) -> Result<Option<DataFrame>> {
        let has_curves = self.provenance.tables.contains_key(CURVES);
        has_curves.then(|| self.frame(CURVES)).transpose()
    }

    fn frame(&self, table: &str) -> Result<DataFrame> {
        let path = self.folder.join(table);
        let file = File::open(&path).map_err(cannot("read", &path))?;
        // Called on a rayon worker, polars' own pool would re-enter that worker's other tasks.
        let reader = ParquetReader::new(file).read_parallel(ParallelStrategy::None);
        reader.finish().map_err(io::Error::other).map_err(cannot("read", &path))
    }
}
