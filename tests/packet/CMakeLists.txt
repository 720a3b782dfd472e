weft_test(packet_test
  SOURCES circuits_test.cpp feedback_test.cpp parts_test.cpp switch_test.cpp transport_test.cpp
  LIBRARIES weft_driver weft_packet weft_nic_model)
