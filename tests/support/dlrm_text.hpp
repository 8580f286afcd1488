#pragma once

#include <string>

namespace berth::testing {

// The columns of the DLRM trace that berth reads.
inline const std::string dlrm_header =
    "instance_sn,role,app_name,cpu_request,gpu_request,rdma_request,memory_request,disk_request,"
    "max_instance_per_node,creation_time,scheduled_time,deletion_time\n";

}  // namespace berth::testing
