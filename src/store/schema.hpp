#pragma once

#include <span>
#include <string>

#include "store/sqlite.hpp"

namespace store {

// Step N takes the database from format N to N + 1. A released step never changes.
using Migrations = std::span<const char* const>;
[[nodiscard]] Migrations migrations();

// 0 for a database with nothing in it yet. Throws if it is newer than `steps`, or not ours.
[[nodiscard]] std::size_t format_of(Database& database, const std::string& path, Migrations steps);

// Applies the missing steps, all or none. The caller holds the data dir's lock.
void migrate(Database& database, const std::string& path, Migrations steps);

}  // namespace store
