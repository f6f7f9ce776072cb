//! `nerlet inspect --plot`: what a range of size budgets buys.

use std::path::PathBuf;

use anyhow::Result;
use bytesize::ByteSize;
use nerlet::Model;
use nerlet::host::corpus::{Corpus, Source};
use nerlet::host::eval::evaluate;
use nerlet::host::{Recipe, build, write_file};
use plotters::prelude::*;

use crate::output::check_output;
use crate::terminal::{diagnose, print};

#[derive(clap::Args)]
#[command(next_help_heading = "Size against F1")]
pub struct SizePlot {
    /// Trains a model for each budget, and draws their F1 as SVG. MODEL is marked, if given.
    #[arg(long, value_name = "SVG", requires_all = ["source", "dev"])]
    pub plot: Option<PathBuf>,
    /// The corpus to train on, with default options.
    #[arg(long, value_name = "CORPUS", group = "source", requires = "plot")]
    train: Vec<PathBuf>,
    /// The recipe to train by, instead.
    #[arg(long, group = "source", requires = "plot")]
    recipe: Option<PathBuf>,
    /// The corpus to measure F1 on.
    #[arg(long, value_name = "CORPUS", requires = "plot")]
    dev: Vec<PathBuf>,
    /// The budgets to try.
    #[arg(
        long,
        value_name = "SIZES",
        value_delimiter = ',',
        default_value = "8KiB,16KiB,32KiB,64KiB,128KiB,256KiB,1MiB"
    )]
    budgets: Vec<ByteSize>,
}

/// A model's size in KiB, and its F1.
type Point = (f64, f64);

impl SizePlot {
    pub fn run(mut self, own: Option<&Model>) -> Result<()> {
        let (output, sources) = (self.plot.unwrap_or_default(), |paths: &[PathBuf]| {
            Vec::from_iter(paths.iter().map(Source::new))
        });
        let mut recipe = match &self.recipe {
            Some(path) => Recipe::read(path)?,
            None => Recipe { corpus: sources(&self.train), ..Recipe::default() },
        };
        check_output(&output, &[&recipe.paths(), &self.dev, self.recipe.as_slice()].concat())?;
        let dev = Corpus::read(&sources(&self.dev))?;
        let point = |model: &Model| -> Result<Point> {
            Ok((model.as_bytes().len() as f64 / 1024.0, evaluate(model, &dev)?.micro().f1))
        };

        self.budgets.sort();
        let mut curve = Vec::new();
        print("    budget      bytes      F1\n")?;
        // The largest goes first: if that fails, the fault is not its size.
        for &budget in self.budgets.iter().rev() {
            recipe.max_size = Some(budget);
            match build(&recipe, &|_| {}) {
                Ok(built) => {
                    let (size, f1) = point(&Model::open(&built.model)?)?;
                    print(&format!("{budget:>10} {:>10} {f1:>7.2}\n", built.model.len()))?;
                    curve.push((size, f1));
                }
                Err(error) if curve.is_empty() => return Err(error.into()),
                Err(error) => diagnose("note", &error.to_string()),
            }
        }
        Ok(write_file(&output, draw(&curve, own.map(point).transpose()?)?.as_bytes())?)
    }
}

fn draw(curve: &[Point], own: Option<Point>) -> Result<String> {
    let extremes = |of: fn(&Point) -> f64| {
        let values = || curve.iter().chain(&own).map(of);
        (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max))
    };
    let ((smallest, largest), (worst, best)) =
        (extremes(|point| point.0), extremes(|point| point.1));
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (640, 380)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(20)
        .x_label_area_size(45)
        .y_label_area_size(55)
        .build_cartesian_2d(
            (smallest / 1.3..largest * 1.3).log_scale().base(2.0),
            worst - 1.0..best + 1.0,
        )?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 16))
        .x_desc("Model size (KiB)")
        .y_desc("Exact-span F1")
        .x_label_formatter(&|size| format!("{size:.0}"))
        .draw()?;
    chart.draw_series(
        LineSeries::new(curve.iter().copied(), BLUE.filled().stroke_width(2)).point_size(4),
    )?;
    chart.draw_series(own.map(|at| {
        EmptyElement::at(at)
            + Cross::new((0, 0), 6, RED.stroke_width(2))
            + Text::new("this model", (-35, 12), ("sans-serif", 16))
    }))?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}
