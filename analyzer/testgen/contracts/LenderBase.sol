// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import "./Common.sol";

abstract contract LenderBase is Governed {
    struct Position {
        uint256 pledged;
        uint256 borrowed;
    }

    IERC20 public collateral;
    IERC20 public stable;
    AggregatorV3Interface public feed;
    uint256 public totalPledged;
    uint256 public totalBorrowed;
    mapping(address => Position) public positions;

    function pledge(uint256 amount) external {
        collateral.transferFrom(msg.sender, address(this), amount);
        positions[msg.sender].pledged += amount;
        totalPledged += amount;
    }

    function borrow(uint256 amount) external {
        Position storage position = positions[msg.sender];
        position.borrowed += amount;
        totalBorrowed += amount;
        require(position.borrowed <= worth(position.pledged) * ratio / WAD);
        stable.transfer(msg.sender, amount);
    }

    function liquidate(address user, uint256 amount) external {
        require(positions[user].borrowed > worth(positions[user].pledged) * ratio / WAD);
        uint256 seized = buys(amount);
        stable.transferFrom(msg.sender, address(this), amount);
        positions[user].borrowed -= amount;
        totalBorrowed -= amount;
        positions[user].pledged -= seized;
        totalPledged -= seized;
        collateral.transfer(msg.sender, seized);
    }

    function price() public view returns (uint256) {
        (, int256 answer,, uint256 answeredAt,) = feed.latestRoundData();
        require(block.timestamp - answeredAt < 1 hours);
        return uint256(answer) * 10 ** stable.decimals() / 10 ** feed.decimals();
    }

    function worth(uint256 amount) internal view returns (uint256) {
        return amount * price() / 10 ** collateral.decimals();
    }

    function buys(uint256 amount) internal view returns (uint256) {
        return amount * 10 ** collateral.decimals() / price();
    }
}
