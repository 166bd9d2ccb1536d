//! The importer, from outside: awkward files, refusals, animation and damage.

mod animation;
mod builder;
mod damage;
mod files;
mod geometry;
mod materials;
mod nodes;
mod pictures;
mod specimens;
mod twins;
