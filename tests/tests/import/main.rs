//! The importer, from outside: awkward files, refusals, animation and damage.

mod animation;
mod builder;
mod damage;
mod files;
mod geometry;
mod images;
mod materials;
mod nodes;
mod pointers;
mod radiance;
mod shells;
mod specimens;
mod twins;
mod vrm;
