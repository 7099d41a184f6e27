//! Matrix arithmetic, written out on the matrices' rows.

use super::builder::Builder;
use super::file::number;
use super::term::{Outcome, Term};
use crate::base::Value;
use serde_json::Value as Json;

/// The rows of a saved matrix. `kind` ends in its size, or else it has four rows.
pub fn saved_rows(json: &Json, kind: &str) -> Vec<Value> {
    let size = kind.chars().last().and_then(|size| size.to_digit(10)).unwrap_or(4);
    let row = |row| (0..size).map(|column| number(&json[format!("e{row}{column}")]).unwrap_or(0.0)).collect::<Vec<_>>();
    (0..size).filter_map(|index| Value::from_components(&row(index))).collect()
}

pub fn constant(json: &Json, kind: &str) -> Term {
    Term::Matrix(saved_rows(json, kind).into_iter().map(Term::Value).collect())
}

fn rows(matrix: &Term) -> Outcome<&[Term]> {
    if let Term::Matrix(rows) = matrix { Ok(rows) } else { Err("it is given something that is not a matrix".into()) }
}

impl Builder {
    /// Zero for a row that is not there.
    pub fn row(&mut self, matrix: &Term, index: &Term) -> Outcome {
        let rows = rows(matrix)?;
        let index = index.constant().map_or(0, |components| components[0] as usize);
        Ok(rows.get(index).cloned().unwrap_or_else(|| Term::numbers(&vec![0.0; rows.len()])))
    }

    fn cells(&mut self, matrix: &Term) -> Outcome<Vec<Vec<Term>>> {
        rows(matrix)?.iter().map(|row| self.components(row)).collect()
    }

    pub fn transpose(&mut self, matrix: &Term) -> Outcome {
        let cells = self.cells(matrix)?;
        let column = |index: usize| self.vector(&cells.iter().map(|row| row[index].clone()).collect::<Vec<_>>());
        (0..cells.len()).map(column).collect::<Outcome<_>>().map(Term::Matrix)
    }

    pub fn determinant(&mut self, matrix: &Term) -> Outcome {
        let cells = self.cells(matrix)?;
        self.minor(&cells, &Vec::from_iter(0..cells.len()))
    }

    /// The determinant of some columns of these rows, expanded along the first row.
    fn minor(&mut self, rows: &[Vec<Term>], columns: &[usize]) -> Outcome {
        if let [only] = *columns {
            return Ok(rows[0][only].clone());
        }
        let mut sum = Term::Default;
        for (index, &column) in columns.iter().enumerate() {
            let others: Vec<usize> = columns.iter().copied().filter(|&other| other != column).collect();
            let factors = [rows[0][column].clone(), self.minor(&rows[1..], &others)?];
            let product = self.call("multiply", &factors)?;
            let op = if index % 2 == 0 { "add" } else { "subtract" };
            sum = if index == 0 { product } else { self.call(op, &[sum, product])? };
        }
        Ok(sum)
    }

    /// HLSL's `mul`, where at least one side is a matrix. A vector takes the matrix's size.
    pub fn product(&mut self, a: &Term, b: &Term) -> Outcome {
        match (a, b) {
            (Term::Matrix(left), Term::Matrix(right)) => {
                let size = left.len().min(right.len());
                let right = Term::Matrix(right[..size].iter().map(|row| self.cast(row, size as u8)).collect());
                left[..size].iter().map(|row| self.product(row, &right)).collect::<Outcome<_>>().map(Term::Matrix)
            }
            (Term::Matrix(rows), vector) => {
                let vector = self.cast(vector, rows.len() as u8);
                let components = rows
                    .iter()
                    .map(|row| self.call("dot", &[row.clone(), vector.clone()]))
                    .collect::<Outcome<Vec<_>>>()?;
                self.vector(&components)
            }
            (vector, matrix) => {
                let rows = rows(matrix)?;
                let vector = self.cast(vector, rows.len() as u8);
                rows.iter().enumerate().try_fold(Term::Default, |sum, (index, row)| {
                    let component = self.component(&vector, index)?;
                    self.call("multiply_add", &[row.clone(), component, sum])
                })
            }
        }
    }
}
