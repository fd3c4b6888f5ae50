<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ ident }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>Quiz on {{ assignment }}</title>
  <description>Work by hand. Each question has one right choice, and a wrong one costs nothing.</description>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ bank | length }}</points_possible>
  <time_limit>{{ minutes }}</time_limit>
  <allowed_attempts>1</allowed_attempts>
  <shuffle_answers>false</shuffle_answers>
  <available>false</available>
</quiz>
