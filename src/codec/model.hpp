#pragma once

#include "codec/archive.hpp"
#include "model/catalog.hpp"
#include "model/job_state.hpp"

// How the model is stored. A key may be added, but never renamed or given another meaning.
namespace codec {

void describe(Archive& field, model::LogPosition& position);
void describe(Archive& field, model::Exit& exit);
void describe(Archive& field, model::Event& event);
void describe(Archive& field, model::Cause& cause);
void describe(Archive& field, model::Ending& ending);
void describe(Archive& field, model::RunHandle& handle);
void describe(Archive& field, model::TaskState& task);
void describe(Archive& field, model::AssignedPort& port);
void describe(Archive& field, model::Network& network);
void describe(Archive& field, model::CheckState& check);
void describe(Archive& field, model::WindDown& wind_down);
void describe(Archive& field, model::AllocStateChange& change);
void describe(Archive& field, model::RescheduleEvent& event);
void describe(Archive& field, model::FollowUp& follow_up);
void describe(Archive& field, model::Health& health);
void describe(Archive& field, model::AllocHead& alloc);
void describe(Archive& field, model::RunOptions& options);
void describe(Archive& field, model::DeployedGroup& group);
void describe(Archive& field, model::Deployment& deployment);
void describe(Archive& field, model::Verdict& verdict);
void describe(Archive& field, model::Stop& stop);
void describe(Archive& field, model::JobHead& job);
void describe(Archive& field, model::ServiceInstance& service);
void describe(Archive& field, model::Variable& variable);

}  // namespace codec
